package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;

/** Checks a rule's preconditions and deny conditions. */
final class ConditionChecks {
  private static final List<String> OPERATIONS = List.of("CREATE", "UPDATE", "DELETE", "CONNECT");

  private ConditionChecks() {}

  static void check(Field block) {
    for (Field condition : conditions(block)) {
      for (String side : List.of("key", "value")) {
        if (!condition.get(side).isPresent()) {
          condition.error(
              Code.MISSING_FIELD,
              "the condition has no `" + side + "`",
              "add it; write `\"\"` for an empty one");
        }
      }
      Field value = condition.get("value");
      if (value.isPresent()
          && condition.get("key").text().replace(" ", "").equals("{{request.operation}}")) {
        (value.json().isArray() ? value.elements() : List.of(value))
            .forEach(ConditionChecks::operation);
      }
    }
    adviseOnOperators(block);
  }

  static void adviseOnOperators(Field block) {
    for (Field condition : conditions(block)) {
      Field operator = condition.get("operator");
      String name = operator.text();
      if (name.equals("In") || name.equals("NotIn")) {
        operator.warning(
            Code.DEPRECATED,
            "the operator `" + name + "` is deprecated",
            "use `All" + name + "` or `Any" + name + "`");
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

  private static List<Field> conditions(Field block) {
    if (!block.json().isObject()) {
      return block.elements();
    }
    List<Field> conditions = new ArrayList<>(block.get("any").elements());
    conditions.addAll(block.get("all").elements());
    return conditions;
  }
}
