package dev.pratique.cel.internal.policy.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.FailurePolicy;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.binding.ParamKind;
import dev.pratique.cel.internal.policy.binding.ParamRef;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.Environments;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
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
  private final @Nullable ParamKind paramKind;
  private final @Nullable ParamRef paramRef;
  private final Conditions preconditions;
  private final Validations validations;

  public CelRule(Field rule) {
    Field cel = rule.get("validate").get("cel");
    ExpressionCompiler expressions =
        new ExpressionCompiler(Environments.KUBERNETES).withVariables(cel.get("variables"));
    this.pass = Outcome.pass("Validation rule '" + rule.get("name").text() + "' passed.");
    this.paramKind = ParamKind.of(cel);
    this.paramRef = cel.get("paramRef").isPresent() ? new ParamRef(cel.get("paramRef")) : null;
    this.preconditions = Conditions.compile(rule.get("celPreconditions"), expressions);
    this.validations =
        new Validations(
            cel.get("expressions"), rule.get("validate").get("message").text(), expressions);
    if (cel.get("generate").booleanOr(false)) {
      cel.get("generate")
          .warning(
              Code.UNSUPPORTED,
              "no ValidatingAdmissionPolicy is generated; the engine evaluates this rule itself",
              "remove `generate`");
    }
    if ((paramKind == null) != (paramRef == null)) {
      cel.error(
          Code.MISSING_FIELD,
          "`paramKind` and `paramRef` go together",
          "add the other, or remove this one");
    }
  }

  /** Compiles the {@code matchConditions} of a ClusterPolicy's webhook. */
  public static CelSupport.MatchConditions matchConditions(Field list) {
    Conditions conditions =
        Conditions.compile(list, new ExpressionCompiler(Environments.KUBERNETES));
    return context -> {
      try {
        return conditions.hold(new Run(context, MessageStyle.KUBERNETES)) ? null : Outcome.none();
      } catch (CelException e) {
        return context.rule().policy().failurePolicy() == FailurePolicy.IGNORE
            ? Outcome.none()
            : Outcome.error("failed to evaluate matchConditions: " + e.getMessage());
      }
    };
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    List<JsonNode> allParams;
    try {
      allParams =
          paramKind == null || paramRef == null
              ? ParamKind.NO_PARAMS
              : paramRef.find(paramKind, context);
    } catch (EvaluationException e) {
      return Outcome.error("error in parameterized resource: " + e.getMessage());
    }
    Outcome outcome = allParams.isEmpty() ? pass : SKIP;
    for (int i = 0; i < allParams.size() && !outcome.fails(); i++) {
      Run run = new Run(context, MessageStyle.KUBERNETES);
      run.setParams(allParams.get(i));
      try {
        outcome = preconditions.hold(run) ? validations.check(run, pass) : outcome;
      } catch (CelException e) {
        outcome = Outcome.fail(e.getMessage());
      }
    }
    return outcome;
  }
}
