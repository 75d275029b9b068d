package dev.pratique.internal.classic;

import dev.pratique.Action;
import dev.pratique.Explanation;
import dev.pratique.Operation;
import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;

/** A classic rule that validates, mutates or generates. Immutable. */
record FramedRule(RuleFrame frame, ClassicBody body, boolean allowsExistingViolations)
    implements RuleBody {
  private static final Outcome EXISTING_VIOLATION =
      Outcome.skip("skipping the rule evaluation as pre-existing violations are allowed");

  @Override
  public Outcome evaluate(RuleContext context) {

    boolean mayExcuse =
        allowsExistingViolations
            && context.subject().operation() == Operation.UPDATE
            && context.action() == Action.ENFORCE;
    return frame.run(
        context, new RequestScope(context.subject()), mayExcuse ? this::unlessExisting : body);
  }

  private Outcome unlessExisting(ClassicContext context) {
    Outcome outcome = body.evaluate(context);
    return outcome.fails() && oldObjectFails(context) ? EXISTING_VIOLATION : outcome;
  }

  private boolean oldObjectFails(RuleContext context) {
    Environment environment = context.environment();
    environment
        .trace()
        .step(
            Explanation.Kind.CONDITION,
            "the update fails, so the old object is checked as if it were created");
    Subject old = Subject.of(context.subject().request().replayOfOldObject(), environment);
    try {
      return context.rule().matches(old)
          && frame.run(context.about(old), new RequestScope(old), body).fails();
    } catch (EvaluationException | AbortException e) {
      // Not knowing that the violation existed is no reason to admit it.
      return false;
    }
  }
}
