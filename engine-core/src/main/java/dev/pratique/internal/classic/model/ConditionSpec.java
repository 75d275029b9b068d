package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.Optional;

/**
 * One comparison. Its key and value may be of any type, and hold variables.
 *
 * @param operatorName the operator as written
 */
public record ConditionSpec(
    Field source, Field key, Operator operator, Field operatorName, Field value, Field message) {

  static ConditionSpec read(Field condition) {
    Field name = condition.get("operator");
    return new ConditionSpec(
        condition,
        condition.get("key"),
        operator(condition, name),
        name,
        condition.get("value"),
        condition.get("message"));
  }

  private static Operator operator(Field condition, Field name) {
    Optional<Operator> operator = Operator.named(name.text());
    if (operator.isPresent()) {
      return operator.get();
    }
    String help =
        "use `Equals`, `NotEquals`, `AnyIn`, `AllIn`, `AnyNotIn`, `AllNotIn`, `GreaterThan`,"
            + " `GreaterThanOrEquals`, `LessThan` or `LessThanOrEquals`";
    if (name.isPresent()) {
      name.error(Code.INVALID_VALUE, "`" + name.json().asText() + "` is not an operator", help);
    } else {
      condition.error(Code.MISSING_FIELD, "the condition has no `operator`", help);
    }
    return Operator.EQUALS;
  }
}
