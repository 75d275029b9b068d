package dev.pratique.cel.internal.policy.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.FailurePolicy;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.binding.Binding;
import dev.pratique.cel.internal.policy.binding.ParamKind;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.Environments;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of a ValidatingAdmissionPolicy: one result for each binding. Immutable. */
public final class ValidatingAdmissionPolicy implements RuleBody {
  private static final Outcome.Single PASS = Outcome.pass("");
  private static final Outcome.Single SKIP = Outcome.skip("match conditions aren't met");

  private final @Nullable ParamKind paramKind;
  private final Conditions conditions;
  private final Validations validations;

  public ValidatingAdmissionPolicy(Field spec) {
    ExpressionCompiler expressions =
        new ExpressionCompiler(Environments.KUBERNETES).withVariables(spec.get("variables"));
    this.paramKind = ParamKind.of(spec);
    this.conditions = Conditions.of(spec, expressions);
    this.validations = new Validations(spec.get("validations"), "", expressions);
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    return Binding.runEach(context, paramKind, params -> check(params, context));
  }

  private Outcome.Single check(List<JsonNode> allParams, RuleContext context) {
    Outcome.Single outcome = allParams.isEmpty() ? PASS : SKIP;
    Outcome.Single error = null;
    for (JsonNode params : allParams) {
      Run run = new Run(context, MessageStyle.KUBERNETES);
      run.setParams(params);
      try {
        if (conditions.hold(run)) {
          outcome =
              context.rule().policy().failurePolicy() == FailurePolicy.IGNORE
                  ? validations.checkPastErrors(run, PASS)
                  : validations.check(run, PASS);
        }
      } catch (CelException e) {
        error = error == null ? Outcome.error(e.getMessage()) : error;
      }
      if (outcome.fails()) {
        return outcome;
      }
    }
    return error == null ? outcome : error;
  }
}
