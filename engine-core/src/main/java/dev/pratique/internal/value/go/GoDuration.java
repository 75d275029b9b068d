package dev.pratique.internal.value.go;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads and writes durations such as {@code 1h30m} or {@code 250ms}, as nanoseconds. */
public final class GoDuration {
  public static final long SECOND = 1_000_000_000L;

  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;

  private GoDuration() {}

  /** Returns the nanoseconds, or null if the text is not a duration of at most 292 years. */
  public static @Nullable Long parse(String text) {
    boolean negative = text.startsWith("-");
    int at = negative || text.startsWith("+") ? 1 : 0;
    if (text.length() == at + 1 && text.charAt(at) == '0') {
      return 0L;
    }
    long total = 0;
    do {
      int point = GoNumbers.endOfDigits(text, at);
      int end = endOfNumber(text, at);
      if (point == at && end <= point + 1) {
        return null;
      }
      int next = endOfUnit(text, end);
      long unit = unit(text.substring(end, next));
      Long whole = point == at ? Long.valueOf(0) : GoNumbers.parseLong(text.substring(at, point));
      if (unit == 0 || whole == null || whole > (Long.MAX_VALUE - total) / unit) {
        return null;
      }
      total += whole * unit + fraction(text, point + 1, end, unit);
      if (total < 0) {
        return null;
      }
      at = next;
    } while (at < text.length());
    return negative ? -total : total;
  }

  /** Returns Go's words for a text that {@link #parse} refuses. */
  public static String whyInvalid(String text) {
    int at = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    while (true) {
      int end = endOfNumber(text, at);
      String unit = text.substring(end, endOfUnit(text, end));
      if (end == at || (end == at + 1 && text.charAt(at) == '.')) {
        return "time: invalid duration " + GoText.quote(text);
      }
      if (unit(unit) == 0) {
        String problem = unit.isEmpty() ? "missing unit" : "unknown unit " + GoText.quote(unit);
        return "time: " + problem + " in duration " + GoText.quote(text);
      }
      at = end + unit.length();
    }
  }

  private static int endOfNumber(String text, int start) {
    int point = GoNumbers.endOfDigits(text, start);
    return text.startsWith(".", point) ? GoNumbers.endOfDigits(text, point + 1) : point;
  }

  private static int endOfUnit(String text, int start) {
    int end = start;
    while (end < text.length() && ".0123456789".indexOf(text.charAt(end)) < 0) {
      end++;
    }
    return end;
  }

  private static long fraction(String text, int start, int end, long unit) {
    int digits = Math.min(end - start, 18);
    return digits <= 0
        ? 0
        : (long)
            ((double) Long.parseLong(text, start, start + digits, 10)
                * (unit / Math.pow(10, digits)));
  }

  private static long unit(String name) {
    return switch (name) {
      case "ns" -> 1;
      case "us", "µs", "μs" -> 1_000;
      case "ms" -> 1_000_000;
      case "s" -> SECOND;
      case "m" -> MINUTE;
      case "h" -> HOUR;
      default -> 0;
    };
  }

  public static double seconds(long nanos) {
    long whole = nanos / SECOND;
    return whole + (nanos % SECOND) / 1e9;
  }

  /** Returns Go's text: {@code 1h0m30.5s}, {@code 1.5ms}, {@code 0s}. */
  public static String format(long nanos) {
    String sign = nanos < 0 ? "-" : "";
    long hours = Math.abs(nanos / HOUR);
    long minutes = Math.abs(nanos % HOUR / MINUTE);
    long rest = Math.abs(nanos % MINUTE);
    if (hours > 0 || minutes > 0) {
      return sign + (hours > 0 ? hours + "h" : "") + minutes + "m" + scaled(rest, 9) + "s";
    }
    if (rest == 0 || rest >= SECOND) {
      return sign + scaled(rest, 9) + "s";
    }
    if (rest >= 1_000_000) {
      return sign + scaled(rest, 6) + "ms";
    }
    return sign + (rest >= 1_000 ? scaled(rest, 3) + "µs" : rest + "ns");
  }

  private static String scaled(long nanos, int decimals) {
    return BigDecimal.valueOf(nanos, decimals).stripTrailingZeros().toPlainString();
  }
}
