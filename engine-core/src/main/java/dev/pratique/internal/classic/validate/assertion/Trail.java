package dev.pratique.internal.classic.validate.assertion;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.classic.provenance.Derivation;
import dev.pratique.internal.classic.provenance.Provenance;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * The way to the value that is being checked. It becomes text only for a failure.
 *
 * @param label the key as the tree has it, or an index
 * @param step the field or index that it leads to; null if an expression made the value
 * @param made that expression and its value, once it is known
 */
record Trail(
    @Nullable Trail parent,
    Object label,
    boolean isIndex,
    @Nullable Object step,
    @Nullable Made made) {
  record Made(JmesPath expression, JsonNode value) {}

  static final Trail TOP = new Trail(null, "", false, "", null);

  Trail key(String key, @Nullable String field) {
    return new Trail(this, key, false, field, null);
  }

  Trail madeBy(JmesPath expression, JsonNode value) {
    return new Trail(parent, label, isIndex, step, new Made(expression, value));
  }

  Trail index(Object index) {
    return new Trail(this, index, true, index, null);
  }

  AssertionTree.Failure failure(String reason) {
    return new AssertionTree.Failure(
        pointer(), location(), reason, isInInput() ? null : this::derive);
  }

  private Derivation derive(Derivation input, Provenance provenance) {
    if (parent == null) {
      return input;
    }
    Derivation owner = parent.derive(input, provenance);
    if (made != null) {
      return provenance.ofExpression(made.expression, owner, made.value);
    }
    return step instanceof Integer index
        ? provenance.ofElement(owner, index)
        : owner.field(String.valueOf(step));
  }

  AssertionTree.Failure invalid(JsonNode value, String detail) {
    String shown = value.isTextual() ? GoText.quote(value.textValue()) : GoText.json(value);
    return failure("Invalid value: " + shown + ": " + detail);
  }

  EvaluationException wrongType(JsonNode value, String detail) {
    return new EvaluationException(invalid(value, detail).message());
  }

  EvaluationException error(String cause) {
    return new EvaluationException(location() + ": Internal error: " + cause);
  }

  private String location() {
    if (parent == null) {
      return "<nil>";
    }
    String before = parent.parent == null ? "" : parent.location();
    return isIndex
        ? before + "[" + label + "]"
        : before.isEmpty() ? label.toString() : before + "." + label;
  }

  /** Ends at the last value that is in the input. */
  private String pointer() {
    if (parent == null) {
      return "";
    }
    return isInInput() ? Json.pointer(parent.pointer(), String.valueOf(step)) : parent.pointer();
  }

  private boolean isInInput() {
    return step != null && (parent == null || parent.isInInput());
  }
}
