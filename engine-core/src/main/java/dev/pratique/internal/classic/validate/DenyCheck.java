package dev.pratique.internal.classic.validate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.condition.Culprit;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code deny}: fails if its conditions hold. */
final class DenyCheck implements Check {
  private final Conditions conditions;
  private final Conditions reasons;
  private final Conditions preconditions;
  private final RuleMessages wording;
  private final Outcome passed;

  DenyCheck(Conditions conditions, Conditions preconditions, RuleMessages wording) {
    // A denial without conditions leaves it to its preconditions to say what is wrong.
    this.reasons = conditions.isEmpty() ? preconditions : conditions;
    this.preconditions = preconditions;
    this.conditions = conditions;
    this.wording = wording;
    this.passed = Outcome.pass(wording.passed());
  }

  @Override
  public Outcome run(RuleContext context, Scope scope, @Nullable JsonNode element) {
    Conditions.Answer answer;
    try {
      answer = conditions.evaluate(scope);
    } catch (EvaluationException e) {
      return Outcome.error("failed to check deny conditions: " + e.getMessage());
    }
    if (!answer.holds()) {
      return passed;
    }
    Outcome.Single failure =
        Outcome.fail(wording.denied(answer, scope))
            .withViolations(Violations.ofDenial(answer.evidence(), element, context));
    return context.environment().options().tellsViolationsApart() && !reasons.isEmpty()
        ? failure.withGrounds(Violations.grounds(reasons.culprits(scope), element, context))
        : failure;
  }

  @Override
  public void findOffences(
      RuleContext context, Scope scope, @Nullable JsonNode element, Offences offences) {
    if (conditions.test(scope)) {
      // With no conditions to go by, an element without a name is known only by its content.
      boolean isAnonymous = reasons.isEmpty() && element != null && !element.has("name");
      offences.addValue(isAnonymous ? requireNonNull(element) : BooleanNode.TRUE);
      List<Culprit> culprits = reasons.culprits(scope);
      culprits.forEach(culprit -> culprit.addTo(offences));
      // Conditions that read nothing of the object cannot say what is wrong with it either.
      if (!conditions.isEmpty() && culprits.stream().allMatch(it -> it.location() == null)) {
        Offences before = offences.at("preconditions");
        preconditions.culprits(scope).forEach(culprit -> culprit.addAsCircumstanceTo(before));
      }
    }
  }

  @Override
  public boolean failsForEverything() {
    return reasons.isEmpty();
  }
}
