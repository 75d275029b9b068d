package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.json.Json;

/** Numbers as functions take and give them. */
final class Numbers {
  private static final double LARGEST_EXACT = 0x1p53;

  private Numbers() {}

  /** Returns a whole result as an integer, so that it can be patched into an integer field. */
  static JsonNode node(double value) {
    if (!Double.isFinite(value)) {
      throw new ExpressionException("the result is not a finite number");
    }
    return isWhole(value) && Math.abs(value) <= LARGEST_EXACT
        ? Json.number((long) value)
        : DoubleNode.valueOf(value);
  }

  /** Returns a scalar as text. As in Kyverno, a fraction has the digits of a 32-bit float. */
  static String asText(JsonNode value) {
    if (!value.isFloatingPointNumber()) {
      return value.asText();
    }
    double number = value.doubleValue();
    return GoNumbers.plain(
        isWhole(number) ? number : Double.parseDouble(Float.toString((float) number)));
  }

  static boolean isWhole(double value) {
    return value == Math.rint(value);
  }
}
