package dev.pratique.cel.internal.policy.validate;

import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;

/** The body of a ValidatingPolicy. Immutable. */
public final class ValidatingPolicy implements RuleBody {
  private static final Outcome.Single PASS = Outcome.pass("success");
  private static final Outcome.Single SKIP = Outcome.skip("skip");

  private final Autogen autogen;
  private final Conditions conditions;
  private final Validations validations;

  public ValidatingPolicy(Field spec, Autogen autogen, CelEnvironment names) {
    ExpressionCompiler expressions =
        autogen
            .redirecting(new ExpressionCompiler(names), "spec", "metadata")
            .withVariables(spec.get("variables"));
    this.autogen = autogen;
    this.conditions = Conditions.of(spec, expressions);
    this.validations = new Validations(spec.get("validations"), "", expressions);
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    Run run = autogen.aim(new Run(context, MessageStyle.KYVERNO));
    try {
      return conditions.hold(run) ? validations.check(run, PASS) : SKIP;
    } catch (CelException e) {
      return Outcome.error("failed to load context: " + e.getMessage());
    }
  }
}
