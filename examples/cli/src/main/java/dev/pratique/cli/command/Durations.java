package dev.pratique.cli.command;

import dev.pratique.cli.output.CommandException;
import java.time.Duration;
import java.time.format.DateTimeParseException;

/** Reads the durations of flags, which are written as for Kyverno: {@code 1h30m}, {@code 500ms}. */
final class Durations {
  private Durations() {}

  static Duration parse(String flag, String text) {
    try {
      if (text.equals("0")) {
        return Duration.ZERO;
      }
      return text.matches("\\d+ms")
          ? Duration.ofMillis(Long.parseLong(text.replace("ms", "")))
          : Duration.parse("PT" + text);
    } catch (DateTimeParseException | NumberFormatException e) {
      throw new CommandException(
          flag + " takes a duration such as 90s or 1h30m, not `" + text + "`");
    }
  }
}
