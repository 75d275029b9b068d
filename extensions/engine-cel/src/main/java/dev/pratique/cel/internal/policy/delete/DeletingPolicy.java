package dev.pratique.cel.internal.policy.delete;

import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.model.DeletingSpec;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;

/** The body of a DeletingPolicy, which passes for what is due. Immutable. */
public final class DeletingPolicy implements RuleBody {
  private static final Outcome DUE = Outcome.pass("resource matched");
  private static final Outcome NOT_DUE = Outcome.fail("resource did not match");

  private final Conditions conditions;

  public DeletingPolicy(DeletingSpec spec, ExpressionCompiler base) {
    this.conditions =
        new Conditions(spec.conditions(), base.withVariables(spec.common().variables()));
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    Run run = new Run(context, MessageStyle.KYVERNO);
    run.setObject(context.resource());
    try {
      return conditions.hold(run) ? DUE : NOT_DUE;
    } catch (CelException e) {
      return Outcome.error("failed to evaluate policy: " + e.getMessage());
    }
  }
}
