package dev.pratique.internal.document;

import static java.util.Objects.requireNonNull;

import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Position;
import dev.pratique.internal.value.json.Allowance;

/** Why a document cannot be read, and where in its text. */
public final class UnreadableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Code code;
  private final String help;
  private int line;
  private int column;

  private UnreadableException(Code code, String message, String help) {
    super(message, null, false, false);
    this.code = code;
    this.help = help;
  }

  public static UnreadableException invalid(String message, String help) {
    return new UnreadableException(Code.INVALID_YAML, message, help);
  }

  /** Takes what the document does, such as "has more than 5 bytes", and the limit's name. */
  public static UnreadableException limit(String predicate, String limit) {
    return new UnreadableException(
        Code.LIMIT_EXCEEDED,
        "the document " + predicate + " (limit: " + limit + ")",
        "make the document smaller, or raise the limit `" + limit + "`");
  }

  public static UnreadableException tooLarge(Limits limits) {
    return limit("has more than " + limits.documentSize() + " bytes", "documentSize");
  }

  /** Returns the allowance of one document, which throws this exception. */
  public static Allowance allowance(Limits limits) {
    return new Allowance(limits, UnreadableException::limit);
  }

  /** Sets the place; both numbers count from 0, within the document. */
  public UnreadableException at(int line, int column) {
    this.line = line;
    this.column = column;
    return this;
  }

  public boolean isLimit() {
    return code == Code.LIMIT_EXCEEDED;
  }

  public int line() {
    return line;
  }

  /** Returns the diagnostic, for a document that starts at this line of a file. */
  public Diagnostic in(String file, int firstLine) {
    Position position = Position.of(file, firstLine + line, column + 1);
    return Problem.error(code, position, requireNonNull(getMessage()), help);
  }
}
