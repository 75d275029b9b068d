package dev.pratique.internal.document.yaml;

import static java.util.Objects.requireNonNull;

import dev.pratique.Diagnostic;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;

/** Why a document cannot be read, and where in its text. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Code code;
  private final String help;
  private int line;
  private int column;

  private Refusal(Code code, String message, String help) {
    super(message, null, false, false);
    this.code = code;
    this.help = help;
  }

  static Refusal invalid(String message, String help) {
    return new Refusal(Code.INVALID_YAML, message, help);
  }

  static Refusal limit(String message, String limit) {
    return new Refusal(
        Code.LIMIT_EXCEEDED,
        message + " (limit: " + limit + ")",
        "make the document smaller, or raise the limit `" + limit + "`");
  }

  /** Sets the place; both numbers count from 0, within the document. */
  Refusal at(int line, int column) {
    this.line = line;
    this.column = column;
    return this;
  }

  boolean isLimit() {
    return code == Code.LIMIT_EXCEEDED;
  }

  int line() {
    return line;
  }

  Diagnostic in(String file, int firstLine) {
    Position position = Position.of(file, firstLine + line, column + 1);
    return Problem.error(code, position, requireNonNull(getMessage()), help);
  }
}
