package dev.pratique.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.cron.Cron;
import dev.pratique.internal.value.go.GoTime;
import java.time.Instant;

/** Reads a text as a schedule, and as a time whose layout follows a bar or else is RFC 3339. */
public final class TimeFuzzer {
  // Clocks go back in Europe within the hour.
  private static final Instant NOW = Instant.parse("2026-10-25T00:30:00Z");

  private TimeFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    schedule(text);
    String[] parts = text.split("\\|", 2);
    time(parts[0], parts.length == 2 ? parts[1] : GoTime.RFC_3339);
  }

  private static void schedule(String text) {
    Cron schedule;
    try {
      schedule = Cron.parse(text);
    } catch (IllegalArgumentException e) {
      if (e.getClass() != IllegalArgumentException.class) {
        throw new AssertionError("a refusal is not in our words", e);
      }
      return;
    }
    if (schedule.next(NOW).filter(next -> !next.isAfter(NOW)).isPresent()) {
      throw new AssertionError("the next run is not in the future");
    }
  }

  private static void time(String text, String layout) {
    GoTime time;
    try {
      time = GoTime.parse(layout, text);
    } catch (EvaluationException refused) {
      return;
    }
    String printed = time.toString();
    // Go, too, prints years and offsets that it does not read.
    boolean isReadable =
        printed.matches("\\d{4}-.*")
            && time.offsetSeconds() % 60 == 0
            && Math.abs(time.offsetSeconds()) < 24 * 3600;
    if (isReadable
        && GoTime.parse(GoTime.RFC_3339, printed).instant().getEpochSecond()
            != time.instant().getEpochSecond()) {
      throw new AssertionError(time.instant() + " is printed as " + printed);
    }
  }
}
