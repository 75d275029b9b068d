package dev.pratique.cel.internal.library.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Implementation;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.quantity.Quantity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions on resource quantities. */
final class Quantities {
  private static final String TYPE = "kubernetes.Quantity";
  private static final String TWO = TYPE + ", " + TYPE;

  private static final int MAX_DECIMAL_DIGITS = 18;
  private static final int MAX_BINARY_DIGITS = 14;

  private Quantities() {}

  /**
   * A quantity. Kubernetes calls one an integer only while it holds it as a whole 64-bit number,
   * which depends on how it was written: {@code 1} is one, and {@code 1000m} and {@code 1.5Gi} are
   * not.
   */
  private record Value(Quantity quantity, boolean heldWhole) implements OpaqueValue {
    Value combine(Value other, Quantity result) {
      boolean whole =
          other.quantity.signum() == 0
              ? heldWhole
              : other.heldWhole && (heldWhole || quantity.signum() == 0);
      return new Value(result, whole);
    }

    @Nullable Long integer() {
      return heldWhole ? quantity.exactLong() : null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Value value && quantity.equals(value.quantity);
    }

    @Override
    public int hashCode() {
      return quantity.hashCode();
    }

    @Override
    public String typeName() {
      return TYPE;
    }

    @Override
    public JsonNode toJson() {
      return TextNode.valueOf(quantity.toString());
    }
  }

  static void declare(String name, Overloads overloads) {
    List<String> operands = List.of(TYPE, "int");
    switch (name) {
      case "quantity" -> overloads.function("string -> " + TYPE, call -> parse(call.string(0)));
      case "isQuantity" ->
          overloads.function("string -> bool", call -> Quantity.parse(call.string(0)) != null);
      case "sign" -> {
        // Kubernetes documents a method and implements a function.
        Implementation sign = call -> (long) quantity(call, 0).signum();
        overloads.method(TYPE + " -> int", sign);
        overloads.function(TYPE + " -> int", sign);
      }
      case "isInteger" ->
          overloads.method(TYPE + " -> bool", call -> value(call, 0).integer() != null);
      case "asInteger" -> overloads.method(TYPE + " -> int", call -> asInteger(value(call, 0)));
      case "asApproximateFloat" ->
          overloads.method(TYPE + " -> double", call -> quantity(call, 0).doubleValue());
      case "add" ->
          overloads.methods(
              operands,
              TYPE + ", # -> " + TYPE,
              call ->
                  value(call, 0).combine(value(call, 1), quantity(call, 0).add(quantity(call, 1))));
      case "sub" ->
          overloads.methods(
              operands,
              TYPE + ", # -> " + TYPE,
              call ->
                  value(call, 0)
                      .combine(value(call, 1), quantity(call, 0).subtract(quantity(call, 1))));
      case "isGreaterThan" -> overloads.method(TWO + " -> bool", call -> compare(call) > 0);
      case "isLessThan" -> overloads.method(TWO + " -> bool", call -> compare(call) < 0);
      case "compareTo" -> overloads.method(TWO + " -> int", Quantities::compare);
      default -> {}
    }
  }

  private static Value parse(String text) {
    Quantity quantity = Quantity.parse(text);
    if (quantity == null) {
      throw new CelException(Quantity.whyInvalid(text));
    }
    return new Value(quantity, isHeldWhole(text));
  }

  private static boolean isHeldWhole(String text) {
    String unsigned = CharMatcher.anyOf("+-0").trimLeadingFrom(text);
    int point = GoNumbers.endOfDigits(unsigned, 0);
    int end = unsigned.startsWith(".", point) ? GoNumbers.endOfDigits(unsigned, point + 1) : point;
    int digits = Math.max(point, 1);
    int decimals = Math.max(end - point - 1, 0);
    String suffix = unsigned.substring(end);
    if (suffix.endsWith("i")) {
      return decimals == 0
          && digits + 3 * (1 + "KMGTPE".indexOf(suffix.charAt(0))) <= MAX_BINARY_DIGITS;
    }
    Long exponent = suffix.length() > 1 ? GoNumbers.parseLong(suffix.substring(1)) : null;
    long scale =
        exponent != null
            ? exponent
            : suffix.isEmpty() ? 0 : 3L * ("num kMGTPE".indexOf(suffix) - 3);
    return digits + decimals <= MAX_DECIMAL_DIGITS && scale >= decimals;
  }

  private static Value value(Call call, int index) {
    return call.get(index) instanceof Long number
        ? new Value(Quantity.of(number), true)
        : call.get(index, Value.class);
  }

  private static Quantity quantity(Call call, int index) {
    return value(call, index).quantity();
  }

  private static long asInteger(Value value) {
    Long number = value.integer();
    if (number == null) {
      throw new CelException("cannot convert value to integer");
    }
    return number;
  }

  private static long compare(Call call) {
    return Integer.signum(quantity(call, 0).compareTo(quantity(call, 1)));
  }
}
