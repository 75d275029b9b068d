package dev.pratique.convert.internal.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.quantity.Quantity;
import dev.pratique.internal.value.semver.Semver;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compares texts as quantities, durations, numbers or versions. Operators are spelt as in CEL, and
 * every test of a literal is a constant.
 */
public final class Amounts {
  private static final String DURATION = "^[-+]?(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|ms|s|m|h))+$";
  private static final String NUMBER = "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$";

  private Amounts() {}

  public static Cel isQuantity(Cel text) {
    return text.isText()
        ? Cel.of(Quantity.parse(text.textValue()) != null)
        : Cel.call("isQuantity", text);
  }

  /** Returns whether a text is a duration with a unit. */
  public static Cel isDuration(Cel text) {
    return text.isText()
        ? Cel.of(!text.textValue().equals("0") && GoDuration.parse(text.textValue()) != null)
        : text.method("matches", Cel.of(DURATION));
  }

  public static Cel isNumber(Cel text) {
    return text.isText()
        ? Cel.of(GoNumbers.parseDouble(text.textValue()) != null)
        : text.method("matches", Cel.of(NUMBER));
  }

  public static Cel isVersion(Cel text) {
    return text.isText()
        ? Cel.of(Semver.parse(text.textValue()) != null)
        : Cel.call("isSemver", text);
  }

  public static Cel quantities(Cel left, String operator, Cel right) {
    return folded(left, operator, right, Quantity::parse)
        .orElseGet(() -> ordered("quantity", left, operator, right));
  }

  public static Cel versions(Cel left, String operator, Cel right) {
    return folded(left, operator, right, Semver::parse)
        .orElseGet(() -> ordered("semver", left, operator, right));
  }

  public static Cel durations(Cel left, String operator, Cel right) {
    return folded(left, operator, right, GoDuration::parse)
        .orElseGet(() -> Cel.call("duration", left).compare(operator, Cel.call("duration", right)));
  }

  /** Returns a number, or a text that is one, as a double. */
  public static Cel real(Cel value) {
    JsonNode known = value.constant();
    Double number = known == null ? null : GoNumbers.parseDouble(known.asText());
    return number == null ? Cel.call("double", value) : Literals.of(DoubleNode.valueOf(number));
  }

  /** Compares an integer with a bound. A field may hold its number as a text. */
  public static Cel integer(Value value, String operator, BigDecimal bound) {
    boolean isField = value.detail() instanceof Value.At && value.cel().constant() == null;
    Cel number = isField ? Cel.call("int", value.cel()) : value.cel();
    return bound.stripTrailingZeros().scale() <= 0 && bound.toBigInteger().bitLength() < Long.SIZE
        ? number.compare(operator, Cel.of(bound.longValue()))
        : real(value.cel()).compare(operator, Literals.of(DoubleNode.valueOf(bound.doubleValue())));
  }

  private static Cel ordered(String function, Cel left, String operator, Cel right) {
    Cel first = Cel.call(function, left);
    Cel second = Cel.call(function, right);
    return switch (operator) {
      case "<" -> first.method("isLessThan", second);
      case ">" -> first.method("isGreaterThan", second);
      default -> first.method("compareTo", second).compare(operator, Cel.of(0));
    };
  }

  private static <T extends Comparable<T>> Optional<Cel> folded(
      Cel left, String operator, Cel right, Function<String, @Nullable T> parser) {
    if (!left.isText() || !right.isText()) {
      return Optional.empty();
    }
    T first = parser.apply(left.textValue());
    T second = parser.apply(right.textValue());
    return Optional.of(
        Cel.of(first != null && second != null && Cel.holds(operator, first.compareTo(second))));
  }
}
