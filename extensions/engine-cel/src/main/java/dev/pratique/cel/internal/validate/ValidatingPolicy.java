package dev.pratique.cel.internal.validate;

import dev.pratique.cel.internal.expression.Environment;
import dev.pratique.cel.internal.match.Autogen;
import dev.pratique.cel.internal.run.Conditions;
import dev.pratique.cel.internal.run.Expressions;
import dev.pratique.cel.internal.run.Run;
import dev.pratique.cel.internal.run.Wording;
import dev.pratique.cel.internal.value.CelException;
import dev.pratique.internal.rule.Outcome;
import dev.pratique.internal.rule.RuleBody;
import dev.pratique.internal.rule.RuleContext;
import dev.pratique.internal.syntax.Field;

/** The body of a ValidatingPolicy. Immutable. */
public final class ValidatingPolicy implements RuleBody {
  private static final Outcome PASS = Outcome.pass("success");
  private static final Outcome SKIP = Outcome.skip("skip");

  private final Autogen autogen;
  private final Conditions conditions;
  private final Validations validations;

  public ValidatingPolicy(Field spec, Autogen autogen, Environment names) {
    Expressions expressions =
        autogen
            .redirecting(new Expressions(names), "spec", "metadata")
            .withVariables(spec.get("variables"));
    this.autogen = autogen;
    this.conditions = Conditions.of(spec, expressions);
    this.validations = new Validations(spec.get("validations"), "", expressions);
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    Run run = autogen.aim(new Run(context, Wording.KYVERNO));
    try {
      return conditions.hold(run) ? validations.check(run, PASS) : SKIP;
    } catch (CelException e) {
      return Outcome.error("failed to load context: " + e.getMessage());
    }
  }
}
