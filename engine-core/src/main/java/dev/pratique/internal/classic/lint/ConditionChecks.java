package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.ConditionBlock;
import dev.pratique.internal.classic.model.ConditionSpec;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Checks a rule's preconditions and deny conditions. */
final class ConditionChecks {
  private static final List<String> OPERATIONS = List.of("CREATE", "UPDATE", "DELETE", "CONNECT");

  private ConditionChecks() {}

  static void check(ConditionBlock block) {
    for (ConditionSpec condition : block.conditions()) {
      for (Field side : List.of(condition.key(), condition.value())) {
        if (!side.isPresent()) {
          condition
              .source()
              .error(
                  Code.MISSING_FIELD,
                  "the condition has no `" + side.key() + "`",
                  "add it; write `\"\"` for an empty one");
        }
      }
      Field value = condition.value();
      if (value.isPresent()
          && condition.key().text().replace(" ", "").equals("{{request.operation}}")) {
        (value.json().isArray() ? value.elements() : List.of(value))
            .forEach(ConditionChecks::operation);
      }
    }
    adviseOnOperators(block);
  }

  static void adviseOnOperators(ConditionBlock block) {
    for (ConditionSpec condition : block.conditions()) {
      Operator operator = condition.operator();
      if (operator == Operator.IN || operator == Operator.NOT_IN) {
        condition
            .operatorName()
            .warning(
                Code.DEPRECATED,
                "the operator `" + operator + "` is deprecated",
                "use `All" + operator + "` or `Any" + operator + "`");
      }
    }
  }

  private static void operation(Field value) {
    if (!OPERATIONS.contains(value.text()) && !value.text().startsWith("{{")) {
      value.error(
          Code.INVALID_VALUE,
          "`" + value.json().asText() + "` is not an operation",
          "use `CREATE`, `UPDATE`, `DELETE` or `CONNECT`");
    }
  }
}
