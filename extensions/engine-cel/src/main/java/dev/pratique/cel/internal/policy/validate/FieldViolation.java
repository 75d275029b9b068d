package dev.pratique.cel.internal.policy.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Explanation;
import dev.pratique.Violation;
import dev.pratique.cel.internal.language.Culprit;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.json.JsonText;

/**
 * A field that made a validation false. Nothing in a Secret is quoted.
 *
 * @param validation its name, such as {@code validations/0}
 */
record FieldViolation(String validation, Culprit field, boolean isSecret) implements Violation {
  private static final int LONGEST_VALUE = 120;

  @Override
  public String path() {
    return field.pointer();
  }

  @Override
  public String reason() {
    JsonNode value = field.value();
    return "wanted "
        + validation
        + " to hold, found "
        + (value.isMissingNode()
            ? "nothing"
            : isSecret ? "<hidden>" : JsonText.abbreviated(value, LONGEST_VALUE));
  }

  void explain(Trace trace) {
    trace.stepAt(
        Explanation.Kind.VIOLATION,
        "",
        path(),
        ": wanted " + validation + " to hold, found %v",
        field.value());
  }

  @Override
  public String toString() {
    return path() + ": " + reason();
  }
}
