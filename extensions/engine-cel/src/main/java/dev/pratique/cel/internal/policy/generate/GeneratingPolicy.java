package dev.pratique.cel.internal.policy.generate;

import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.model.CommonSpec;
import dev.pratique.cel.internal.policy.model.GeneratingSpec;
import dev.pratique.cel.internal.policy.model.Generation;
import dev.pratique.cel.internal.policy.run.AuditAnnotations;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The body of a GeneratingPolicy. Nothing is written: the resources are the result's changes.
 * Immutable.
 */
public final class GeneratingPolicy implements RuleBody {
  private static final Outcome.Single PASS = Outcome.pass("policy evaluated successfully");

  private final Conditions conditions;
  private final List<Consumer<Generator>> generations = new ArrayList<>();
  private final AuditAnnotations annotations;
  private final boolean synchronize;
  private final boolean orphans;

  public GeneratingPolicy(GeneratingSpec spec, ExpressionCompiler base) {
    CommonSpec common = spec.common();
    ExpressionCompiler compiler =
        base.extending(
                names -> names.withLibrary(Generator.library(common.namespace().isPresent())))
            .withVariables(common.variables());
    this.conditions = new Conditions(common.matchConditions(), compiler);
    for (Generation generation : spec.generations()) {
      if (generation instanceof Generation.ByExpression written) {
        Expression expression = compiler.compile(written.expression(), "bool");
        generations.add(expression::evaluate);
      } else if (generation instanceof Generation.ByTemplate written) {
        generations.add(new Template(written.documents(), compiler)::generate);
      }
    }
    this.annotations = new AuditAnnotations(common.auditAnnotations(), compiler);
    this.synchronize = spec.synchronize();
    this.orphans = spec.orphans();
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    Generator run = new Generator(context, synchronize, orphans);
    try {
      if (!conditions.hold(run)) {
        return Outcome.none();
      }
      generations.forEach(generation -> generation.accept(run));
      return annotations.addTo(PASS.withChanges(run.generated()), run);
    } catch (CelException e) {
      return Outcome.error("failed to evaluate policy: " + e.getMessage());
    }
  }
}
