package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import org.jspecify.annotations.Nullable;

/** A ValidatingAdmissionPolicyBinding or MutatingAdmissionPolicyBinding. */
public record BindingSpec(
    String name,
    String policyKind,
    String policyName,
    MatchResources match,
    @Nullable ParamRef paramRef,
    ValidationActions actions) {
  public static BindingSpec read(Field document) {
    Field spec = document.get("spec");
    if (!spec.get("policyName").hasContent()) {
      spec.error(Code.MISSING_FIELD, "the binding names no policy", "add `policyName`");
    }
    return new BindingSpec(
        document.get("metadata").get("name").text(),
        document.get("kind").text().replace("Binding", ""),
        spec.get("policyName").text(),
        MatchResources.read(spec.get("matchResources")),
        ParamRef.read(spec.get("paramRef")),
        ValidationActions.read(spec.get("validationActions")));
  }
}
