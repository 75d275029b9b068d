package dev.pratique.cel.internal.policy.translation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.cel.internal.policy.binding.Params;
import dev.pratique.cel.internal.policy.model.CelRuleSpec;
import dev.pratique.cel.internal.policy.model.NamedExpression;
import dev.pratique.cel.internal.policy.model.ParamKind;
import dev.pratique.cel.internal.policy.model.ParamRef;
import dev.pratique.internal.extension.translation.NativeDraft;
import java.util.List;

/** Writes the CEL of a ClusterPolicy's rule into a ValidatingAdmissionPolicy. */
public final class CelRuleTranslator {
  private CelRuleTranslator() {}

  public static void translate(
      CelRuleSpec rule, List<NamedExpression> matchConditions, NativeDraft draft) {
    NativeExpressions expressions = new NativeExpressions(draft);
    expressions.addConditions(matchConditions);
    expressions.addConditions(rule.preconditions());
    expressions.addVariables(rule.variables());
    expressions.addValidations(rule.validations(), rule.auditAnnotations());
    ParamKind kind = rule.paramKind();
    ParamRef reference = rule.paramRef();
    if (kind == null || reference == null) {
      return;
    }
    draft
        .spec()
        .putObject("paramKind")
        .put("apiVersion", kind.apiVersion())
        .put("kind", kind.kind());
    ObjectNode written =
        draft
            .binding()
            .putObject("paramRef")
            .put("parameterNotFoundAction", reference.mayBeMissing() ? "Allow" : "Deny");
    if (reference.name().isEmpty()) {
      written.set("selector", reference.selector().toJson());
      draft.refuseIf(
          Params.readsItems(rule.expressions()),
          "the rule reads `params.items`, but the API server hands over one parameter at a time");
    } else {
      written.put("name", reference.name());
    }
    if (!reference.namespace().isEmpty()) {
      written.put("namespace", reference.namespace());
    }
  }
}
