package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Field;
import java.util.List;

/** A ValidatingPolicy. */
public record ValidatingSpec(
    CommonSpec common,
    AutogenSpec autogen,
    ValidationActions actions,
    List<Validation> validations) {
  public static ValidatingSpec read(Field document) {
    return read(CommonSpec.read(document, "Kubernetes", "JSON", "Envoy", "HTTP"));
  }

  static ValidatingSpec read(CommonSpec common) {
    Field spec = common.spec();
    return new ValidatingSpec(
        common,
        AutogenSpec.read(spec.get("autogen")),
        ValidationActions.read(spec.get("validationActions")),
        Validation.readAll(spec.get("validations"), ""));
  }

  public List<CelText> expressions() {
    return common.expressionsWith(validations.stream().flatMap(Validation::expressions));
  }
}
