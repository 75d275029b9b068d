package dev.pratique.internal.value.go;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads and writes numbers as Go does, since that shows in Kyverno's answers and messages. */
public final class GoNumbers {
  private GoNumbers() {}

  /** Returns a decimal integer with an optional sign, or null if the text is none or too large. */
  public static @Nullable Long parseLong(String text) {
    boolean negative = text.startsWith("-");
    int start = negative || text.startsWith("+") ? 1 : 0;
    if (start == text.length() || endOfDigits(text, start) < text.length()) {
      return null;
    }
    // Summed below zero, where there is room for one more value.
    long sum = 0;
    for (int i = start; i < text.length(); i++) {
      int digit = text.charAt(i) - '0';
      if (sum < (Long.MIN_VALUE + digit) / 10) {
        return null;
      }
      sum = sum * 10 - digit;
    }
    return !negative && sum == Long.MIN_VALUE ? null : negative ? sum : -sum;
  }

  /** Returns a number in Go's syntax, {@code Inf} and {@code NaN} included, or else null. */
  public static @Nullable Double parseDouble(String text) {
    if (text.indexOf('_') >= 0) {
      return separatesDigitsOnly(text) ? parseDouble(text.replace("_", "")) : null;
    }
    int start = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    if (isWord(text, start, "inf") || isWord(text, start, "infinity")) {
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    if (isWord(text, 0, "nan")) {
      return Double.NaN;
    }
    boolean hex = text.regionMatches(true, start, "0x", 0, 2);
    int first = hex ? start + 2 : start;
    int point = endOfDigits(text, first, hex);
    int end = text.startsWith(".", point) ? endOfDigits(text, point + 1, hex) : point;
    if (point == first && end <= point + 1) {
      return null;
    }
    if (text.regionMatches(true, end, hex ? "p" : "e", 0, 1)) {
      int exponent = end + (text.startsWith("-", end + 1) || text.startsWith("+", end + 1) ? 2 : 1);
      end = endOfDigits(text, exponent);
      if (end == exponent) {
        return null;
      }
    } else if (hex) {
      return null;
    }
    if (end < text.length()) {
      return null;
    }
    double value = Double.parseDouble(text);
    return Double.isInfinite(value) ? null : value;
  }

  private static boolean separatesDigitsOnly(String text) {
    for (int at = text.indexOf('_'); at >= 0; at = text.indexOf('_', at + 1)) {
      if (at == 0 || !isDigitAt(text, at - 1) || !isDigitAt(text, at + 1)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isDigitAt(String text, int at) {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  private static boolean isWord(String text, int start, String word) {
    return text.length() - start == word.length()
        && text.regionMatches(true, start, word, 0, word.length());
  }

  /** Returns where the run of decimal digits that starts at an index ends. */
  public static int endOfDigits(String text, int start) {
    return endOfDigits(text, start, false);
  }

  private static int endOfDigits(String text, int start, boolean hex) {
    int end = start;
    while (end < text.length()
        && text.charAt(end) < 128
        && Character.digit(text.charAt(end), hex ? 16 : 10) >= 0) {
      end++;
    }
    return end;
  }

  /** Returns what {@code %v} prints: {@code 100000}, {@code 0.5}, {@code 1e+06}. */
  public static String general(double value) {
    double size = Math.abs(value);
    return size == 0 || (size >= 1e-4 && size < 1e6) ? plain(value) : scientific(value, 'e');
  }

  /** Returns what Go's JSON has: no exponent from 1e-6 up to 1e21, and no {@code .0}. */
  public static String json(double value) {
    return paddedJson(value).replace("e-0", "e-");
  }

  /** Returns the same with at least two digits in an exponent. */
  static String paddedJson(double value) {
    double size = Math.abs(value);
    return size == 0 || (size >= 1e-6 && size < 1e21) ? plain(value) : scientific(value, 'e');
  }

  /** Returns the shortest digits that read back as the value, with no exponent. */
  public static String plain(double value) {
    if (!Double.isFinite(value)) {
      return notFinite(value);
    }
    return sign(value) + shortest(value).toPlainString();
  }

  /** Returns the shortest digits with an exponent of at least two digits: {@code 1.5E+00}. */
  public static String scientific(double value, char exponentLetter) {
    if (!Double.isFinite(value)) {
      return notFinite(value);
    }
    BigDecimal shortest = shortest(value);
    int exponent = shortest.precision() - shortest.scale() - 1;
    return sign(value)
        + shortest.scaleByPowerOfTen(-exponent).toPlainString()
        + exponentLetter
        + String.format(Locale.ROOT, "%+03d", exponent);
  }

  /** Returns what {@code %f} prints: six decimals. */
  public static String fixed(double value) {
    if (!Double.isFinite(value)) {
      return notFinite(value);
    }
    return sign(value)
        + new BigDecimal(Math.abs(value)).setScale(6, RoundingMode.HALF_EVEN).toPlainString();
  }

  // Java 17's Double.toString sometimes has a digit too many; Jackson's own writer does not.
  private static BigDecimal shortest(double value) {
    return new BigDecimal(NumberOutput.toString(Math.abs(value), true)).stripTrailingZeros();
  }

  private static String sign(double value) {
    return Math.copySign(1, value) < 0 ? "-" : "";
  }

  private static String notFinite(double value) {
    return Double.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
  }
}
