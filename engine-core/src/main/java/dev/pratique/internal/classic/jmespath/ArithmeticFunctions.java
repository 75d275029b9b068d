package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.classic.jmespath.ArithmeticOperand.Amount;
import dev.pratique.internal.classic.jmespath.ArithmeticOperand.Scalar;
import dev.pratique.internal.classic.jmespath.ArithmeticOperand.Span;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.quantity.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Kyverno's arithmetic on numbers, quantities and durations. */
final class ArithmeticFunctions {
  private interface Operation {
    /** Returns null if the operation is not defined on these two types. */
    @Nullable JsonNode apply(ArithmeticOperand left, ArithmeticOperand right, Arguments in);
  }

  private ArithmeticFunctions() {}

  static @Nullable Definition find(String name) {
    return switch (name) {
      case "add" -> binary(name, ArithmeticFunctions::add);
      case "subtract" -> binary(name, ArithmeticFunctions::subtract);
      case "multiply" -> binary(name, ArithmeticFunctions::multiply);
      case "divide" -> binary(name, ArithmeticFunctions::divide);
      case "modulo" -> binary(name, ArithmeticFunctions::modulo);
      case "sum" -> Definition.of(name, "array", ArithmeticFunctions::sum);
      case "round" -> Definition.of(name, "number, number", ArithmeticFunctions::round);
      default -> null;
    };
  }

  private static Definition binary(String name, Operation operation) {
    return Definition.of(name, "any, any", in -> apply(operation, in.get(0), in.get(1), in));
  }

  private static JsonNode apply(
      Operation operation, JsonNode first, JsonNode second, Arguments in) {
    // Reading a quantity or a duration costs far more than a pass over its text.
    in.budget().spend(first.asText().length() + (long) second.asText().length());
    ArithmeticOperand left = ArithmeticOperand.of(first);
    ArithmeticOperand right = ArithmeticOperand.of(second);
    if (left == null || right == null) {
      throw in.error("invalid operand");
    }
    JsonNode result = operation.apply(left, right, in);
    if (result == null) {
      throw in.error("Types mismatch");
    }
    return result;
  }

  private static JsonNode sum(Arguments in) {
    JsonNode items = in.get(0);
    if (items.isEmpty()) {
      throw in.error("at least one element in the array is required");
    }
    JsonNode total = items.get(0);
    for (int i = 1; i < items.size(); i++) {
      in.budget().spend(items.get(i).asText().length() / 4);
      total = apply(ArithmeticFunctions::add, total, items.get(i), in);
    }
    return total;
  }

  private static @Nullable JsonNode add(
      ArithmeticOperand left, ArithmeticOperand right, Arguments in) {
    if (left instanceof Amount a && right instanceof Amount b) {
      return text(a.quantity().add(b.quantity()));
    }
    if (left instanceof Span a && right instanceof Span b) {
      return duration(BigDecimal.valueOf(a.nanos()).add(BigDecimal.valueOf(b.nanos())), in);
    }
    return left instanceof Scalar a && right instanceof Scalar b
        ? Numbers.node(a.value() + b.value())
        : null;
  }

  private static @Nullable JsonNode subtract(
      ArithmeticOperand left, ArithmeticOperand right, Arguments in) {
    if (left instanceof Amount a && right instanceof Amount b) {
      return text(a.quantity().subtract(b.quantity()));
    }
    if (left instanceof Span a && right instanceof Span b) {
      return duration(BigDecimal.valueOf(a.nanos()).subtract(BigDecimal.valueOf(b.nanos())), in);
    }
    return left instanceof Scalar a && right instanceof Scalar b
        ? Numbers.node(a.value() - b.value())
        : null;
  }

  private static @Nullable JsonNode multiply(
      ArithmeticOperand left, ArithmeticOperand right, Arguments in) {
    if (!(right instanceof Scalar factor)) {
      return left instanceof Scalar ? multiply(right, left, in) : null;
    }
    if (left instanceof Amount a) {
      return text(
          Quantity.of(
              a.quantity().amount().multiply(factor.asAmount().decimal()), a.quantity().format()));
    }
    return left instanceof Span a
        ? duration(GoDuration.seconds(a.nanos()) * factor.value(), in)
        : Numbers.node(left.approximate() * factor.value());
  }

  private static @Nullable JsonNode divide(
      ArithmeticOperand left, ArithmeticOperand right, Arguments in) {
    boolean areAlike = left.getClass() == right.getClass();
    if (!areAlike && !(right instanceof Scalar)) {
      return null;
    }
    if (right.approximate() == 0) {
      throw in.error("Zero divisor passed");
    }
    if (left instanceof Amount a && right instanceof Scalar b) {
      // The quotient has no more decimals than the operands were written with.
      BigDecimal dividend = a.decimal();
      BigDecimal divisor = b.asAmount().decimal();
      int scale = Math.max(dividend.scale(), divisor.scale());
      return text(
          Quantity.of(dividend.divide(divisor, scale, RoundingMode.DOWN), a.quantity().format()));
    }
    double quotient = left.approximate() / right.approximate();
    return areAlike ? Numbers.node(quotient) : duration(quotient, in);
  }

  private static @Nullable JsonNode modulo(
      ArithmeticOperand left, ArithmeticOperand right, Arguments in) {
    if (left.getClass() != right.getClass()) {
      return null;
    }
    long dividend = whole(left, in);
    long divisor = whole(right, in);
    if (divisor == 0) {
      throw in.error("Zero divisor passed");
    }
    long rest = dividend % divisor;
    if (left instanceof Amount a) {
      return text(Quantity.of(BigDecimal.valueOf(rest), a.quantity().format()));
    }
    return left instanceof Span ? TextNode.valueOf(GoDuration.format(rest)) : Json.number(rest);
  }

  private static long whole(ArithmeticOperand operand, Arguments in) {
    if (operand instanceof Span span) {
      return span.nanos();
    }
    double value = operand.approximate();
    if (!Numbers.isWhole(value) || Math.abs(value) >= 0x1p63) {
      throw in.error("Non-integer argument(s) passed for modulo");
    }
    return (long) value;
  }

  private static JsonNode round(Arguments in) {
    double places = in.number(1);
    if (!Numbers.isWhole(places)) {
      throw in.error("Non-integer argument(s) passed for round off");
    }
    if (places < 0) {
      throw in.error("the number of places cannot be negative");
    }
    double shift = Math.pow(10, places);
    double shifted = Math.abs(in.number(0) * shift);
    double below = Math.floor(shifted);
    // Halves go away from zero.
    return Numbers.node(
        Math.copySign(shifted - below >= 0.5 ? below + 1 : below, in.number(0)) / shift);
  }

  private static JsonNode text(Quantity quantity) {
    return TextNode.valueOf(quantity.toString());
  }

  private static JsonNode duration(double seconds, Arguments in) {
    double nanos = seconds * GoDuration.SECOND;
    return duration(new BigDecimal(Double.isFinite(nanos) ? nanos : Double.MAX_VALUE), in);
  }

  private static JsonNode duration(BigDecimal nanos, Arguments in) {
    if (nanos.toBigInteger().bitLength() >= Long.SIZE) {
      throw in.error("the duration is longer than 292 years");
    }
    return TextNode.valueOf(GoDuration.format(nanos.longValue()));
  }
}
