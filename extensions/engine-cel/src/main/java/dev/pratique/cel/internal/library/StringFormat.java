package dev.pratique.cel.internal.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.CelByteString;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.EqualityAndOrder;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.cel.internal.language.value.ValueText;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * {@code string.format} in the version that Kubernetes and Kyverno have: {@code %s} writes lists
 * and maps as CEL literals, and {@code %f} and {@code %e} write American English.
 */
final class StringFormat {
  private static final int DEFAULT_PRECISION = 6;
  private static final int STEPS_PER_DOUBLE = 50;
  private static final int MAX_PRECISION = 1100;
  private static final String SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

  private final Budget budget;
  private final StringBuilder out = new StringBuilder();

  StringFormat(Budget budget) {
    this.budget = budget;
  }

  String format(String template, ListValue arguments) {
    budget.grow(template.length());
    int used = 0;
    int at = 0;
    while (at < template.length()) {
      char c = template.charAt(at++);
      if (c != '%') {
        out.append(c);
      } else if (template.startsWith("%", at)) {
        out.append(template.charAt(at++));
      } else if (used == arguments.size()) {
        throw new CelException("index " + used + " out of range");
      } else {
        at = clause(template, at, arguments.get(used++));
      }
    }
    return out.toString();
  }

  /** Writes the clause that follows a percent sign, and returns where it ends. */
  private int clause(String template, int start, Object value) {
    int at = start;
    int precision = DEFAULT_PRECISION;
    if (template.startsWith(".", at)) {
      precision = 0;
      while (++at < template.length() && template.charAt(at) >= '0' && template.charAt(at) <= '9') {
        precision = Math.min(precision * 10 + template.charAt(at) - '0', MAX_PRECISION);
      }
    }
    if (at == template.length()) {
      throw new CelException("unexpected end of string");
    }
    char verb = template.charAt(at);
    // The exact digits of a double take arithmetic on numbers of hundreds of digits.
    budget.spend(verb == 'f' || verb == 'e' ? STEPS_PER_DOUBLE + precision : 1);
    switch (verb) {
      case 's' -> text(value);
      case 'd' ->
          write(
              value instanceof Double number && !Double.isFinite(number)
                  ? number.toString()
                  : integer(value, 10, "decimal clause can only be used on integers"));
      case 'o' -> write(integer(value, 8, "octal clause can only be used on integers"));
      case 'b' ->
          write(
              value instanceof Boolean bool
                  ? (bool ? "1" : "0")
                  : integer(value, 2, "only integers and bools can be formatted as binary"));
      case 'x' -> write(hex(value));
      case 'X' -> write(Ascii.toUpperCase(hex(value)));
      case 'f' -> write(fixed(number(value, "fixed-point"), precision));
      case 'e' -> write(scientific(number(value, "scientific")));
      default ->
          throw new CelException(
              "could not parse formatting clause: unrecognized formatting clause \"" + verb + "\"");
    }
    return at + 1;
  }

  private void write(String text) {
    budget.grow(text.length());
    out.append(text);
  }

  private static CelException unsuitable(String rule, Object value) {
    return new CelException(
        "error during formatting: " + rule + ", was given " + Values.typeName(value));
  }

  private static String integer(Object value, int radix, String rule) {
    if (value instanceof Long number) {
      return Long.toString(number, radix);
    }
    if (value instanceof UnsignedLong number) {
      return number.toString(radix);
    }
    throw unsuitable(rule, value);
  }

  private static String hex(Object value) {
    if (value instanceof String text) {
      return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }
    return value instanceof CelByteString bytes
        ? HexFormat.of().formatHex(bytes.toByteArray())
        : integer(value, 16, "only integers, byte buffers, and strings can be formatted as hex");
  }

  private static double number(Object value, String clause) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    throw unsuitable(clause + " clause can only be used on doubles", value);
  }

  private static String notFinite(double number) {
    return Double.isNaN(number) ? "NaN" : number > 0 ? "∞" : "-∞";
  }

  private static String plain(double number, int precision) {
    return (number < 0 ? "-" : "")
        + new BigDecimal(Math.abs(number))
            .setScale(precision, RoundingMode.HALF_EVEN)
            .toPlainString();
  }

  private static String fixed(double number, int precision) {
    if (!Double.isFinite(number)) {
      return notFinite(number);
    }
    StringBuilder digits = new StringBuilder(plain(number, precision));
    int point = digits.length() - (precision == 0 ? 0 : precision + 1);
    for (int at = point - 3; at > (number < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  // This version takes the precision of %e for a width, so there are always six decimals.
  private static String scientific(double number) {
    if (!Double.isFinite(number)) {
      return notFinite(number);
    }
    BigDecimal rounded =
        new BigDecimal(number)
            .round(new MathContext(DEFAULT_PRECISION + 1, RoundingMode.HALF_EVEN));
    int exponent = rounded.precision() - rounded.scale() - 1;
    StringBuilder text =
        new StringBuilder(
            rounded
                .movePointLeft(exponent)
                .setScale(DEFAULT_PRECISION, RoundingMode.UNNECESSARY)
                .toPlainString());
    text.append("×10").append(exponent < 0 ? "⁻" : "");
    String.format(Locale.ROOT, "%02d", Math.abs(exponent))
        .chars()
        .forEach(digit -> text.append(SUPERSCRIPTS.charAt(digit - '0')));
    return text.toString();
  }

  private void text(Object value) {
    if (value instanceof ListValue list) {
      write("[");
      for (int i = 0; i < list.size(); i++) {
        write(i == 0 ? "" : ", ");
        literal(list.get(i));
      }
      write("]");
    } else if (value instanceof MapValue map) {
      Map<String, Object> sorted = new TreeMap<>(EqualityAndOrder::compare);
      for (Object key : map.keys()) {
        sorted.put(
            key instanceof String name ? GoText.quote(name) : ValueText.of(key), map.get(key));
      }
      String separator = "";
      write("{");
      for (Map.Entry<String, Object> entry : sorted.entrySet()) {
        write(separator + entry.getKey() + ":");
        literal(entry.getValue());
        separator = ", ";
      }
      write("}");
    } else if (value instanceof Optional || value instanceof OpaqueValue) {
      throw unsuitable(
          "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps",
          value);
    } else {
      write(ValueText.of(value));
    }
  }

  private void literal(Object value) {
    if (value instanceof String text) {
      write(GoText.quote(text));
    } else if (value instanceof Double number) {
      budget.spend(STEPS_PER_DOUBLE);
      write(
          Double.isFinite(number)
              ? (number.equals(-0.0) ? "-" : "") + plain(number, DEFAULT_PRECISION)
              : GoText.quote(ValueText.of(number)));
    } else if (value instanceof CelByteString) {
      write("b" + GoText.quote(ValueText.of(value)));
    } else if (value instanceof OffsetDateTime || value instanceof Duration) {
      write(
          (value instanceof Duration ? "duration(" : "timestamp(")
              + GoText.quote(ValueText.of(value))
              + ")");
    } else {
      text(value);
    }
  }
}
