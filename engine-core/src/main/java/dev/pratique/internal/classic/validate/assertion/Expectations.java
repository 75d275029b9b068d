package dev.pratique.internal.classic.validate.assertion;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import java.util.Map;
import java.util.StringJoiner;

/** Compares a value with the expected one, in which a map names only the keys that matter. */
final class Expectations {
  private Expectations() {}

  /** Values of different types are an error, unless one of two scalars is null. */
  static boolean isMet(JsonNode expected, JsonNode actual, Trail trail, Budget budget) {
    budget.spend(1);
    if (expected.getNodeType() != actual.getNodeType()) {
      if (expected.isContainerNode()) {
        throw trail.error(
            "invalid actual value, must be a " + kind(expected) + ", found " + kind(actual));
      }
      if (expected.isNull() || actual.isNull()) {
        return false;
      }
      throw trail.error("types are not comparable, " + kind(expected) + " - " + kind(actual));
    }
    if (expected.isArray()) {
      boolean met = expected.size() == actual.size();
      for (int i = 0; met && i < expected.size(); i++) {
        met = isMet(expected.get(i), actual.get(i), trail, budget);
      }
      return met;
    }
    for (Map.Entry<String, JsonNode> field : expected.properties()) {
      JsonNode value = actual.get(field.getKey());
      if (value == null || !isMet(field.getValue(), value, trail, budget)) {
        return false;
      }
    }
    return expected.isObject() || Json.equal(expected, actual);
  }

  /** Returns the value as Kyverno's message shows it. */
  static String describe(JsonNode value) {
    if (value.isTextual()) {
      return GoText.quote(value.textValue());
    }
    if (value.isArray()) {
      StringJoiner list = new StringJoiner(", ", "[]interface {}{", "}");
      value.forEach(element -> list.add(describeMember(element)));
      return list.toString();
    }
    if (value.isObject()) {
      StringJoiner map = new StringJoiner(", ", "map[string]interface {}{", "}");
      GoText.sortedFields(value)
          .forEach(
              field ->
                  map.add(GoText.quote(field.getKey()) + ":" + describeMember(field.getValue())));
      return map.toString();
    }
    return GoText.value(value);
  }

  private static String describeMember(JsonNode value) {
    return value.isNull() ? "interface {}(nil)" : describe(value);
  }

  private static String kind(JsonNode value) {
    return switch (value.getNodeType()) {
      case ARRAY -> "slice";
      case OBJECT -> "map";
      case STRING -> "string";
      case NUMBER -> "float64";
      case BOOLEAN -> "bool";
      default -> "invalid";
    };
  }
}
