package dev.pratique.internal.value.go;

import com.google.common.base.Strings;
import dev.pratique.internal.value.budget.EvaluationException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** An instant and the offset that it was written with, which may be more than Java's 18 hours. */
public record GoTime(Instant instant, int offsetSeconds) {
  public static final String RFC_3339 = "2006-01-02T15:04:05Z07:00";

  /**
   * Reads a time by a layout, which is how {@code Mon Jan 2 15:04:05 MST 2006} would be written.
   * Throws {@link EvaluationException} with Go's words if the text does not fit.
   */
  public static GoTime parse(String layout, String text) {
    return new TimeReader(layout, text).read();
  }

  /** Returns what a clock at that offset shows. */
  public LocalDateTime local() {
    return LocalDateTime.ofInstant(instant.plusSeconds(offsetSeconds), ZoneOffset.UTC);
  }

  /** Returns RFC 3339, in whole seconds. */
  @Override
  public String toString() {
    LocalDateTime time = local();
    int minutes = Math.abs(offsetSeconds) / 60;
    String zone =
        offsetSeconds == 0
            ? "Z"
            : (offsetSeconds < 0 ? "-" : "+")
                + padded(minutes / 60, 2)
                + ":"
                + padded(minutes % 60, 2);
    return (time.getYear() < 0 ? "-" : "")
        + padded(Math.abs(time.getYear()), 4)
        + "-"
        + padded(time.getMonthValue(), 2)
        + "-"
        + padded(time.getDayOfMonth(), 2)
        + "T"
        + padded(time.getHour(), 2)
        + ":"
        + padded(time.getMinute(), 2)
        + ":"
        + padded(time.getSecond(), 2)
        + zone;
  }

  private static String padded(int number, int width) {
    return Strings.padStart(Integer.toString(number), width, '0');
  }
}
