package dev.pratique.cel.internal.policy.generate;

import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import java.util.List;

/**
 * The body of a GeneratingPolicy. Nothing is written: the resources are the result's changes.
 * Immutable.
 */
public final class GeneratingPolicy implements RuleBody {
  private static final Outcome.Single PASS = Outcome.pass("policy evaluated successfully");

  private final Conditions conditions;
  private final List<Expression> generations;
  private final boolean synchronize;
  private final boolean orphans;

  public GeneratingPolicy(Field spec, CelEnvironment names) {
    ExpressionCompiler expressions =
        new ExpressionCompiler(names.withLibrary(Generator::declare))
            .withVariables(spec.get("variables"));
    Field evaluation = spec.get("evaluation");
    this.conditions = Conditions.of(spec, expressions);
    this.generations =
        spec.get("generate").elements().stream()
            .map(each -> expressions.compile(each.get("expression"), "bool"))
            .toList();
    this.synchronize = evaluation.get("synchronize").get("enabled").booleanOr(false);
    this.orphans = evaluation.get("orphanDownstreamOnPolicyDelete").get("enabled").booleanOr(false);
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    Generator run = new Generator(context, synchronize, orphans);
    try {
      // Kyverno passes a trigger that the conditions leave out, with nothing generated.
      if (!conditions.hold(run)) {
        return PASS;
      }
      for (Expression generation : generations) {
        generation.evaluate(run);
      }
      return PASS.withChanges(run.generated());
    } catch (CelException e) {
      return Outcome.error("failed to evaluate policy: " + e.getMessage());
    }
  }
}
