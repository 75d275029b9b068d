package dev.pratique.cel.internal.library.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.cel.internal.function.Call;
import dev.pratique.cel.internal.function.Implementation;
import dev.pratique.cel.internal.function.Overloads;
import dev.pratique.cel.internal.value.CelException;
import dev.pratique.cel.internal.value.OpaqueValue;
import dev.pratique.internal.value.Quantity;
import java.util.List;

/** The functions on resource quantities. */
final class Quantities {
  private static final String TYPE = "kubernetes.Quantity";
  private static final String TWO = TYPE + ", " + TYPE;

  private Quantities() {}

  private record Value(Quantity quantity) implements OpaqueValue {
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
          overloads.method(TYPE + " -> bool", call -> quantity(call, 0).exactLong() != null);
      case "asInteger" -> overloads.method(TYPE + " -> int", call -> asInteger(quantity(call, 0)));
      case "asApproximateFloat" ->
          overloads.method(TYPE + " -> double", call -> quantity(call, 0).doubleValue());
      case "add" ->
          overloads.methods(
              operands,
              TYPE + ", # -> " + TYPE,
              call -> new Value(quantity(call, 0).add(quantity(call, 1))));
      case "sub" ->
          overloads.methods(
              operands,
              TYPE + ", # -> " + TYPE,
              call -> new Value(quantity(call, 0).subtract(quantity(call, 1))));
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
    return new Value(quantity);
  }

  private static Quantity quantity(Call call, int index) {
    return call.get(index) instanceof Long number
        ? Quantity.of(number)
        : call.get(index, Value.class).quantity();
  }

  private static long asInteger(Quantity quantity) {
    Long number = quantity.exactLong();
    if (number == null) {
      throw new CelException("cannot convert value to integer");
    }
    return number;
  }

  private static long compare(Call call) {
    return Integer.signum(quantity(call, 0).compareTo(quantity(call, 1)));
  }
}
