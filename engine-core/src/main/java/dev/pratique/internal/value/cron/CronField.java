package dev.pratique.internal.value.cron;

import com.google.common.base.Splitter;
import dev.pratique.internal.value.go.GoNumbers;
import java.util.List;
import java.util.Locale;

/** The five fields of a schedule, each of which is read into a set of bits. */
enum CronField {
  MINUTE("minute", 0, 59, ""),
  HOUR("hour", 0, 23, ""),
  DAY_OF_MONTH("day of the month", 1, 31, ""),
  MONTH("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
  // Sunday is both 0 and 7.
  DAY_OF_WEEK("day of the week", 0, 7, "sun mon tue wed thu fri sat");

  private final String label;
  private final int first;
  private final int last;
  private final String names;

  CronField(String label, int first, int last, String names) {
    this.label = label;
    this.first = first;
    this.last = last;
    this.names = names;
  }

  static boolean isAny(String text) {
    return text.equals("*") || text.equals("?");
  }

  /** Throws {@link IllegalArgumentException}, with a message for the author, if it is malformed. */
  long parse(String text) {
    long bits = 0;
    for (String item : Splitter.on(',').split(text)) {
      int slash = item.indexOf('/');
      String range = slash < 0 ? item : item.substring(0, slash);
      int dash = range.indexOf('-');
      int from = isAny(range) ? first : value(dash < 0 ? range : range.substring(0, dash));
      int to = from;
      if (dash >= 0) {
        to = value(range.substring(dash + 1));
      } else if (isAny(range) || slash >= 0) {
        to = this == DAY_OF_WEEK ? Math.max(from, last - 1) : last;
      }
      if (from > to) {
        throw new IllegalArgumentException("the range `" + range + "` ends before it starts");
      }
      int step = slash < 0 ? 1 : step(item.substring(slash + 1));
      for (int value = from; value <= to; value += step) {
        bits |= 1L << (this == DAY_OF_WEEK ? value % 7 : value);
      }
    }
    return bits;
  }

  private int value(String text) {
    List<String> known = Splitter.on(' ').omitEmptyStrings().splitToList(names);
    int named = known.indexOf(text.toLowerCase(Locale.ROOT));
    if (named >= 0) {
      return first + named;
    }
    Long number = GoNumbers.parseLong(text);
    if (number == null || number < first || number > last) {
      throw new IllegalArgumentException(
          "`" + text + "` is no " + label + " (" + first + " to " + last + ")");
    }
    return number.intValue();
  }

  private int step(String text) {
    Long step = GoNumbers.parseLong(text);
    if (step == null || step < 1) {
      throw new IllegalArgumentException("the step `" + text + "` is no positive number");
    }
    return (int) Math.min(step, last + 1L);
  }
}
