package dev.pratique.offline.report;

import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.Position;

/**
 * Prints a diagnostic for people, with its source line and a caret if it has one:
 *
 * <pre>
 * pods.yaml:14:9 warning[unknown-field] `lables` is not a field of `metadata` (help: try `labels`)
 *    14 |         lables:
 *       |         ^
 * </pre>
 */
@Incubating
public final class DiagnosticText {
  private static final int MOST_BEFORE_CARET = 100;
  private static final int MOST_AFTER_CARET = 60;

  private DiagnosticText() {}

  /** Returns one line or three, with no line break at the end. */
  public static String of(Diagnostic problem) {
    return Printable.line(problem.toString())
        + problem.sourceLine().map(line -> excerpt(line, problem.position())).orElse("");
  }

  private static String excerpt(String line, Position position) {
    int caret = Math.min(line.length(), Math.max(0, position.column() - 1));
    int start = Math.max(0, caret - MOST_BEFORE_CARET);
    int end = Math.min(line.length(), caret + MOST_AFTER_CARET);
    String shown = Printable.line(line.substring(start, end).stripTrailing()).replace('\t', ' ');
    String number = "   " + position.line();
    return "\n%s | %s\n%s | %s^"
        .formatted(number, shown, " ".repeat(number.length()), " ".repeat(caret - start));
  }
}
