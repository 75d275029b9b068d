package dev.pratique.cel.internal.policy.image;

import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.cel.internal.policy.exception.PolicyException;
import dev.pratique.internal.extension.ImageBody;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;

/**
 * The rule by which an ImageValidatingPolicy pins images in the mutating call. Its only result is
 * an error; everything else is for the policy's validating rule to report. Immutable.
 */
public final class DigestPinning implements ImageBody {
  private final RuleBody pinning;

  public DigestPinning(ImageValidatingPolicy policy) {
    this.pinning = PolicyException.guarding(policy::pinDigests);
  }

  @Override
  public Outcome verify(RuleContext context) {
    EvaluationOptions options = context.environment().options();
    if (!options.phases().contains(Phase.MUTATE) || options.isBackgroundScan()) {
      return Outcome.none();
    }
    try {
      Outcome outcome = pinning.evaluate(context);
      return outcome instanceof Outcome.Single single && single.exceptions().isEmpty()
          ? outcome
          : Outcome.none();
    } catch (EvaluationException brokenException) {
      return Outcome.none();
    }
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    return Outcome.none();
  }
}
