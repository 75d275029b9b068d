package dev.pratique.internal.classic.jmespath;

/** A text is no valid expression. */
public final class InvalidExpressionException extends ExpressionException {
  private static final long serialVersionUID = 1L;

  private final int offset;

  InvalidExpressionException(String message, int offset) {
    super(message);
    this.offset = offset;
  }

  static InvalidExpressionException syntax(String message, int offset) {
    return new InvalidExpressionException("SyntaxError: " + message, offset);
  }

  /** Returns where in the text the fault lies. */
  public int offset() {
    return offset;
  }
}
