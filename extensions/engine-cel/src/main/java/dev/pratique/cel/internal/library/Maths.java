package dev.pratique.cel.internal.library;

import com.google.common.primitives.UnsignedLong;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Implementation;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.Arithmetic;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.EqualityAndOrder;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** The {@code math} extension, with Kyverno's rounding to a number of decimals. */
final class Maths implements Library {
  private static final List<String> NUMBERS = List.of("int", "uint", "double");
  private static final List<String> INTEGERS = List.of("int", "uint");

  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "math.@max" -> extreme(overloads, name, 1);
      case "math.@min" -> extreme(overloads, name, -1);
      case "math.ceil" -> overloads.function("double -> double", call -> Math.ceil(call.number(0)));
      case "math.floor" ->
          overloads.function("double -> double", call -> Math.floor(call.number(0)));
      case "math.trunc" ->
          overloads.function(
              "double -> double",
              call -> Math.copySign(Math.floor(Math.abs(call.number(0))), call.number(0)));
      case "math.round" -> {
        overloads.function("double -> double", call -> round(call.number(0)));
        overloads.function("double, int -> double", call -> round(call.number(0), call.integer(1)));
      }
      case "math.isInf" ->
          overloads.function("double -> bool", call -> Double.isInfinite(call.number(0)));
      case "math.isNaN" ->
          overloads.function("double -> bool", call -> Double.isNaN(call.number(0)));
      case "math.isFinite" ->
          overloads.function("double -> bool", call -> Double.isFinite(call.number(0)));
      case "math.sqrt" ->
          overloads.functions(NUMBERS, "# -> double", call -> Math.sqrt(call.number(0)));
      case "math.abs" ->
          overloads.functions(
              NUMBERS,
              "# -> #",
              call ->
                  Math.copySign(1, call.number(0)) < 0
                      ? Arithmetic.negate(call.get(0))
                      : call.get(0));
      case "math.sign" -> overloads.functions(NUMBERS, "# -> #", Maths::sign);
      case "math.bitAnd" -> bitwise(overloads, (a, b) -> a & b);
      case "math.bitOr" -> bitwise(overloads, (a, b) -> a | b);
      case "math.bitXor" -> bitwise(overloads, (a, b) -> a ^ b);
      case "math.bitNot" ->
          overloads.functions(INTEGERS, "# -> #", call -> likeFirst(call, ~bits(call, 0)));
      case "math.bitShiftLeft" -> shift(overloads, name, (bits, by) -> bits << by);
      case "math.bitShiftRight" -> shift(overloads, name, (bits, by) -> bits >>> by);
      default -> {}
    }
  }

  private static void extreme(Overloads overloads, String name, int direction) {
    overloads.functions(NUMBERS, "# -> #", call -> call.get(0));
    overloads.functions(NUMBERS, "list<#> -> #", call -> extreme(call.list(0), name, direction));
    Implementation ofTwo = call -> extreme(List.of(call.get(0), call.get(1)), name, direction);
    for (String first : NUMBERS) {
      for (String second : NUMBERS) {
        overloads.function(
            first + ", " + second + " -> " + (first.equals(second) ? first : "dyn"), ofTwo);
      }
    }
  }

  private static Object extreme(List<Object> numbers, String name, int direction) {
    if (numbers.isEmpty()) {
      throw new CelException(name + "(list) argument must not be empty");
    }
    Object best = numbers.get(0);
    for (Object number : numbers.subList(1, numbers.size())) {
      if (!(number instanceof Number)) {
        throw CelException.noSuchOverload(name);
      }
      best = Integer.signum(EqualityAndOrder.compare(number, best)) == direction ? number : best;
    }
    return best;
  }

  // Halves go away from zero.
  private static double round(double number) {
    double whole = Math.floor(Math.abs(number));
    return Math.copySign(Math.abs(number) - whole >= 0.5 ? whole + 1 : whole, number);
  }

  private static double round(double number, long decimals) {
    double scale = Math.pow(10, (double) decimals);
    return round(number * scale) / scale;
  }

  private static Object sign(Call call) {
    double sign = Math.signum(call.number(0));
    return call.get(0) instanceof Double ? (Object) sign : likeFirst(call, (long) sign);
  }

  private static void bitwise(Overloads overloads, LongBinaryOperator operator) {
    overloads.functions(
        INTEGERS,
        "#, # -> #",
        call -> likeFirst(call, operator.applyAsLong(bits(call, 0), bits(call, 1))));
  }

  private static void shift(Overloads overloads, String name, LongBinaryOperator operator) {
    overloads.functions(
        INTEGERS,
        "#, int -> #",
        call -> {
          long by = call.integer(1);
          if (by < 0) {
            throw new CelException(name + "() negative offset: " + by);
          }
          return likeFirst(call, by >= Long.SIZE ? 0 : operator.applyAsLong(bits(call, 0), by));
        });
  }

  private static long bits(Call call, int index) {
    return call.get(index, Number.class).longValue();
  }

  private static Object likeFirst(Call call, long bits) {
    return call.get(0) instanceof UnsignedLong ? UnsignedLong.fromLongBits(bits) : (Object) bits;
  }
}
