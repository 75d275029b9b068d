package dev.pratique.cel.internal.policy.validate;

import dev.pratique.EvaluationMode;
import dev.pratique.FailurePolicy;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.library.authz.AuthorizationMode;
import dev.pratique.cel.internal.library.authz.CheckResponse;
import dev.pratique.cel.internal.policy.model.CommonSpec;
import dev.pratique.cel.internal.policy.model.ValidatingSpec;
import dev.pratique.cel.internal.policy.run.AuditAnnotations;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import java.util.List;

/**
 * The body of a ValidatingPolicy in the mode {@code Envoy} or {@code HTTP}. Each validation gives a
 * response or null, and the first response decides. Immutable.
 */
public final class AuthorizationPolicy implements RuleBody {
  private static final Outcome.Single UNANSWERED = Outcome.skip("request does not match");

  private final AuthorizationMode mode;
  private final Conditions conditions;
  private final List<Expression> validations;
  private final AuditAnnotations annotations;

  /** A run whose {@code object} is a check request. */
  private static final class CheckRun extends Run {
    private final Object checkRequest;

    CheckRun(RuleContext context, AuthorizationMode mode) {
      super(context, MessageStyle.KYVERNO);
      this.checkRequest = mode.readRequest(context.resource(), budget());
    }
  }

  /** Takes a compiler that knows the libraries, but no {@code object}. */
  public AuthorizationPolicy(ValidatingSpec spec, ExpressionCompiler base) {
    CommonSpec common = spec.common();
    this.mode =
        common.mode() == EvaluationMode.ENVOY ? AuthorizationMode.ENVOY : AuthorizationMode.HTTP;
    ExpressionCompiler compiler =
        base.extending(names -> mode.environment(names, inputs -> ((CheckRun) inputs).checkRequest))
            .withVariables(common.variables());
    this.conditions = new Conditions(common.matchConditions(), compiler);
    this.validations =
        spec.validations().stream()
            .map(each -> compiler.compile(each.expression(), mode.responseType(), "null"))
            .toList();
    this.annotations = new AuditAnnotations(common.auditAnnotations(), compiler);
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    Run run;
    try {
      run = new CheckRun(context, mode);
    } catch (CelException e) {
      return Outcome.error("invalid check request: " + e.getMessage());
    }
    try {
      return conditions.hold(run) ? answer(run) : UNANSWERED;
    } catch (CelException e) {
      return context.rule().policy().failurePolicy() == FailurePolicy.FAIL
          ? Outcome.error(String.valueOf(e.getMessage()))
          : Outcome.skip(
              "failurePolicy is Ignore, and the policy could not be evaluated: " + e.getMessage());
    }
  }

  private Outcome answer(Run run) {
    for (Expression validation : validations) {
      CheckResponse response = mode.readResponse(validation.evaluate(run), run.budget());
      if (response != null) {
        Outcome.Single outcome =
            response.allowed()
                ? Outcome.pass(response.message())
                : Outcome.fail(response.message());
        return annotations.addTo(outcome.withResponse(response.json()), run);
      }
    }
    return UNANSWERED;
  }
}
