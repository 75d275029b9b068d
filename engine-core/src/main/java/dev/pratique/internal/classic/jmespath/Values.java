package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Function;

/** Truth, equality and size of values, charged to the budget. */
public final class Values {
  static final int CHARACTERS_PER_STEP = 16;

  private Values() {}

  public static boolean isTruthy(JsonNode value) {
    return switch (value.getNodeType()) {
      case BOOLEAN -> value.booleanValue();
      case STRING -> !value.textValue().isEmpty();
      case ARRAY, OBJECT -> !value.isEmpty();
      case NULL, MISSING -> false;
      default -> true;
    };
  }

  static boolean equal(JsonNode left, JsonNode right, Budget budget) {
    if (left instanceof TextNode text) {
      budget.spend(text.textValue().length() / 256);
    }
    if (!left.isContainerNode() || Json.same(left, right)) {
      return Json.equal(left, right);
    }
    if (left.getNodeType() != right.getNodeType() || left.size() != right.size()) {
      return false;
    }
    budget.spend(left.size());
    if (left.isArray()) {
      for (int i = 0; i < left.size(); i++) {
        if (!equal(left.get(i), right.get(i), budget)) {
          return false;
        }
      }
      return true;
    }
    for (Map.Entry<String, JsonNode> field : left.properties()) {
      JsonNode other = right.get(field.getKey());
      if (other == null || !equal(field.getValue(), other, budget)) {
        return false;
      }
    }
    return true;
  }

  /** Returns a value as Kyverno writes JSON. */
  public static String json(JsonNode value, Budget budget) {
    return written(value, budget, GoText::json);
  }

  /** Returns the JSON of a variable within a text. */
  public static String embeddedJson(JsonNode value, Budget budget) {
    return written(value, budget, GoText::embeddedJson);
  }

  private static String written(JsonNode value, Budget budget, Function<JsonNode, String> writer) {
    checkSize(value, budget);
    String json = writer.apply(value);
    budget.grow(json.length());
    return json;
  }

  /** Returns text as it stands between the quotes of a JSON string. */
  public static String escaped(String text) {
    String json = GoText.json(TextNode.valueOf(text));
    return json.substring(1, json.length() - 1);
  }

  /**
   * Refuses a tree that is larger than the output limit when written out. Subtrees are shared, so
   * forty cheap doublings give a value that nobody could compare or print.
   */
  public static void checkSize(JsonNode value, Budget budget) {
    long limit = budget.limits().outputSize();
    long left = remaining(value, limit, budget);
    if (left < 0) {
      budget.grow(limit + 1);
    }
    // The caller is about to write it out or to compare it.
    budget.spend((limit - left) / CHARACTERS_PER_STEP);
  }

  private static long remaining(JsonNode value, long allowance, Budget budget) {
    long left = allowance - 8 - (value.isTextual() ? value.textValue().length() : 0);
    if (value.isContainerNode()) {
      budget.spend(value.size());
      for (Iterator<String> keys = value.fieldNames(); keys.hasNext(); ) {
        left -= keys.next().length();
      }
      for (Iterator<JsonNode> children = value.elements(); left >= 0 && children.hasNext(); ) {
        left = remaining(children.next(), left, budget);
      }
    }
    return left;
  }
}
