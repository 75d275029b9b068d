package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import org.jspecify.annotations.Nullable;

/** {@code targetMatchConstraints}: stored resources, which an expression may fetch. */
public record TargetSpec(MatchResources match, @Nullable CelText expression) {
  static TargetSpec read(Field field) {
    TargetSpec targets =
        new TargetSpec(
            MatchResources.readForStored(field),
            CelText.readOptional(field.get("expression"), field.key()));
    if (targets.expression == null && targets.match.rules().isEmpty()) {
      field.error(
          Code.MISSING_FIELD,
          "`targetMatchConstraints` names no resources",
          "add `resourceRules` or `expression`");
    }
    return targets;
  }
}
