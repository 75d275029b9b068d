package dev.pratique.internal.value.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import java.util.Map;

/**
 * Charges for a value that is put into a document. Sharing makes that free for the engine, but
 * whoever writes the document out pays for every use.
 */
public final class Growth {
  /** About what a value takes apart from its text. */
  public static final int BYTES_PER_VALUE = 16;

  /** About what a value takes on the heap when it shares nothing. */
  private static final int BYTES_PER_PARSED_VALUE = 80;

  private Growth() {}

  /** Charges for a tree that was read from a text, and so can be far larger than that text. */
  public static JsonNode chargeParsed(JsonNode value, Budget budget) {
    budget.grow(BYTES_PER_PARSED_VALUE);
    for (JsonNode child : value) {
      chargeParsed(child, budget);
    }
    return value;
  }

  /** Charges for a value that will lie so many levels deep. */
  public static void charge(JsonNode value, int depth, Budget budget) {
    checkDepth(depth, budget);
    budget.spend(1);
    budget.grow(BYTES_PER_VALUE + (value.isTextual() ? value.textValue().length() : 0L));
    if (value.isArray()) {
      for (JsonNode element : value) {
        charge(element, depth + 1, budget);
      }
    } else if (value.isObject()) {
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        budget.grow(field.getKey().length());
        charge(field.getValue(), depth + 1, budget);
      }
    }
  }

  public static void checkDepth(int depth, Budget budget) {
    int limit = budget.limits().depth();
    if (depth > limit) {
      throw new AbortException("the result nests deeper than " + limit + " levels (limit: depth)");
    }
  }
}
