package dev.pratique.cel.internal.policy.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.FailurePolicy;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.binding.Binding;
import dev.pratique.cel.internal.policy.binding.Params;
import dev.pratique.cel.internal.policy.model.ValidatingAdmissionSpec;
import dev.pratique.cel.internal.policy.run.AuditAnnotations;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import java.util.List;

/** The body of a ValidatingAdmissionPolicy: one result for each binding. Immutable. */
public final class ValidatingAdmissionPolicy implements RuleBody {
  private static final Outcome.Single PASS = Outcome.pass("");
  private static final Outcome.Single SKIP = Outcome.skip("match conditions aren't met");

  private final Params params;
  private final Conditions conditions;
  private final Validations validations;
  private final AuditAnnotations annotations;
  private final boolean ignoresErrors;

  public ValidatingAdmissionPolicy(ValidatingAdmissionSpec spec, ExpressionCompiler base) {
    ExpressionCompiler compiler = base.withVariables(spec.common().variables());
    this.params = new Params(spec.paramKind(), spec.expressions());
    this.conditions = new Conditions(spec.common().matchConditions(), compiler.withoutNamespace());
    this.validations = new Validations(spec.validations(), compiler);
    this.annotations = new AuditAnnotations(spec.common().auditAnnotations(), compiler);
    this.ignoresErrors = spec.common().failurePolicy() == FailurePolicy.IGNORE;
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    return Binding.runEach(context, params, values -> check(values, context));
  }

  private Outcome check(List<JsonNode> allParams, RuleContext context) {
    Outcome outcome = allParams.isEmpty() ? PASS : SKIP;
    Outcome error = null;
    boolean hasApplied = false;
    for (JsonNode value : allParams) {
      Run run = new Run(context, MessageStyle.KUBERNETES);
      run.setParams(value);
      try {
        Outcome unmatched = conditions.check(run, SKIP);
        if (unmatched == null) {
          hasApplied = true;
          outcome = annotations.addTo(validate(run), run);
        } else if (!hasApplied) {
          outcome = unmatched;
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

  private Outcome.Single validate(Run run) {
    Validations.Breach first = validations.firstBreach(run, 0);
    if (first == null) {
      return PASS;
    }
    // An error that is about to be ignored must not hide a later failure.
    Validations.Breach decisive = first;
    while (ignoresErrors && decisive != null && decisive.error() != null) {
      decisive = validations.firstBreach(run, decisive.index() + 1);
    }
    return validations.failure(decisive == null ? first : decisive, run);
  }
}
