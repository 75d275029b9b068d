package dev.pratique.cel.internal.validate;

import dev.pratique.cel.internal.expression.Environment;
import dev.pratique.cel.internal.run.Conditions;
import dev.pratique.cel.internal.run.Expressions;
import dev.pratique.cel.internal.run.Run;
import dev.pratique.cel.internal.run.Wording;
import dev.pratique.cel.internal.value.CelException;
import dev.pratique.internal.rule.Outcome;
import dev.pratique.internal.rule.RuleBody;
import dev.pratique.internal.rule.RuleContext;
import dev.pratique.internal.syntax.Field;

/** The body of a DeletingPolicy, which passes for what is due. Immutable. */
public final class DeletingPolicy implements RuleBody {
  private static final Outcome DUE = Outcome.pass("resource matched");
  private static final Outcome NOT_DUE = Outcome.fail("resource did not match");

  private final Conditions conditions;

  public DeletingPolicy(Field spec, Environment names) {
    this.conditions =
        Conditions.compile(
            spec.get("conditions"), new Expressions(names).withVariables(spec.get("variables")));
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    Run run = new Run(context, Wording.KYVERNO);
    run.setObject(context.resource());
    try {
      return conditions.hold(run) ? DUE : NOT_DUE;
    } catch (CelException e) {
      return Outcome.error("failed to evaluate policy: " + e.getMessage());
    }
  }
}
