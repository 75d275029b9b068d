package dev.pratique.internal.classic;

import dev.pratique.Operation;
import dev.pratique.internal.classic.exception.PolicyException;
import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ContextBinder;
import dev.pratique.internal.classic.validate.Preconditions;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Shortcut;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.spi.VariableSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What surrounds the body of every classic rule, in Kyverno's order: outside values, context
 * entries, the policy's match conditions, preconditions, exceptions. Immutable.
 *
 * @param checksPodSecurity whether an exception can lift single controls of the rule
 */
record RuleFrame(
    ContextBinder entries,
    CelSupport.@Nullable MatchConditions matchConditions,
    @Nullable Preconditions preconditions,
    @Nullable ReportProperties properties,
    boolean checksPodSecurity) {

  /** Runs a body inside the frame. A failure becomes an error that ends the policy's mutations. */
  Outcome run(RuleContext run, Scope start, ClassicBody body) {
    ClassicContext context = null;
    Outcome outcome;
    try {
      ClassicContext bound = bind(run, start);
      outcome = unmetCondition(bound);
      if (outcome == null) {
        context = bound;
        outcome = PolicyException.guard(bound, start, checksPodSecurity, body);
      }
    } catch (EvaluationException | AbortException | StackOverflowError e) {
      outcome = Outcome.thrown(e).endingPolicy();
    }
    return properties == null
        ? outcome
        : properties.addTo(outcome, context == null ? null : context.scope());
  }

  /** Returns the body's shortcut, unless the frame has a say in the outcome. */
  @Nullable Shortcut shortcut(ClassicBody body, Subject sample) {
    boolean isBare =
        entries == ContextBinder.NONE
            && matchConditions == null
            && preconditions == null
            && properties == null;
    return isBare && sample.operation() != Operation.DELETE ? body.shortcut() : null;
  }

  /** Returns the variables that the body would get; null if it would not run. */
  @Nullable Scope scopeIfReached(RuleContext run, Scope start) {
    ClassicContext context = bind(run, start);
    return unmetCondition(context) == null
            && !PolicyException.lift(context, start, checksPodSecurity)
        ? context.scope()
        : null;
  }

  private ClassicContext bind(RuleContext run, Scope start) {
    Optional<VariableSource> outside = run.environment().options().variables();
    Scope scope =
        outside.isEmpty()
            ? start
            : start.withValues(outside.get().variables(run.rule(), run.subject().request()));
    return new ClassicContext(run, entries.bind(scope, run));
  }

  private @Nullable Outcome unmetCondition(ClassicContext context) {
    Outcome unmet = matchConditions == null ? null : matchConditions.check(context);
    return unmet != null || preconditions == null ? unmet : preconditions.check(context);
  }
}
