package dev.pratique.cel.internal.policy.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.binding.Params;
import dev.pratique.cel.internal.policy.model.CelRuleSpec;
import dev.pratique.cel.internal.policy.model.NamedExpression;
import dev.pratique.cel.internal.policy.model.ParamRef;
import dev.pratique.cel.internal.policy.run.AuditAnnotations;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A ClusterPolicy's {@code validate.cel}. As in Kyverno, an error in an expression is a failure.
 * Immutable.
 */
public final class CelRule implements RuleBody {
  private static final Outcome.Single SKIP = Outcome.skip("cel preconditions not met");

  private final Outcome.Single pass;
  private final Params params;
  private final @Nullable ParamRef paramRef;
  private final Conditions preconditions;
  private final Validations validations;
  private final AuditAnnotations annotations;

  public CelRule(CelRuleSpec spec, ExpressionCompiler base) {
    ExpressionCompiler compiler = base.withVariables(spec.variables());
    this.pass = Outcome.pass("Validation rule '" + spec.name() + "' passed.");
    this.params = new Params(spec.paramKind(), spec.expressions());
    this.paramRef = spec.paramRef();
    this.preconditions = new Conditions(spec.preconditions(), compiler);
    this.validations = new Validations(spec.validations(), compiler);
    this.annotations = new AuditAnnotations(spec.auditAnnotations(), compiler);
  }

  /** Compiles the {@code matchConditions} of a ClusterPolicy's webhook. */
  public static CelSupport.MatchConditions matchConditions(
      List<NamedExpression> written, ExpressionCompiler compiler) {
    Conditions conditions = new Conditions(written, compiler);
    return context -> {
      try {
        return conditions.check(new Run(context, MessageStyle.KUBERNETES), Outcome.none());
      } catch (CelException e) {
        return Outcome.error("failed to evaluate matchConditions: " + e.getMessage());
      }
    };
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    List<JsonNode> allParams;
    try {
      allParams = params.find(paramRef, context);
    } catch (EvaluationException e) {
      return Outcome.error("error in parameterized resource: " + e.getMessage());
    }
    Outcome outcome = allParams.isEmpty() ? pass : SKIP;
    for (int i = 0; i < allParams.size() && !outcome.fails(); i++) {
      Run run = new Run(context, MessageStyle.KUBERNETES);
      run.setParams(allParams.get(i));
      try {
        if (preconditions.hold(run)) {
          Validations.Breach breach = validations.firstBreach(run, 0);
          outcome =
              annotations.addTo(breach == null ? pass : validations.failure(breach, run), run);
        }
      } catch (CelException e) {
        outcome = Outcome.fail(e.getMessage());
      }
    }
    return outcome;
  }
}
