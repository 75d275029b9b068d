package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A ValidatingAdmissionPolicy. */
public record ValidatingAdmissionSpec(
    CommonSpec common, @Nullable ParamKind paramKind, List<Validation> validations) {
  public static ValidatingAdmissionSpec read(Field document) {
    Field spec = document.get("spec");
    return new ValidatingAdmissionSpec(
        CommonSpec.read(document),
        ParamKind.read(spec.get("paramKind")),
        Validation.readAll(spec.get("validations"), ""));
  }

  public List<CelText> expressions() {
    return common.expressionsWith(validations.stream().flatMap(Validation::expressions));
  }
}
