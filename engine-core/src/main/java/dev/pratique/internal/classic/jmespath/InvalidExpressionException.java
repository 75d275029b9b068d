package dev.pratique.internal.classic.jmespath;

import dev.pratique.internal.value.budget.AbortException;

/** A text is no valid expression. */
public final class InvalidExpressionException extends ExpressionException {
  private static final long serialVersionUID = 1L;

  private final int offset;
  private final boolean isPastLimit;

  InvalidExpressionException(String message, int offset) {
    this(message, offset, false);
  }

  private InvalidExpressionException(String message, int offset, boolean isPastLimit) {
    super(message);
    this.offset = offset;
    this.isPastLimit = isPastLimit;
  }

  static InvalidExpressionException pastLimit(String message, int offset) {
    return new InvalidExpressionException(message, offset, true);
  }

  /** Returns what to throw while a rule runs, where nothing may absorb a limit. */
  public RuntimeException duringEvaluation() {
    return isPastLimit ? new AbortException(getMessage()) : this;
  }

  static InvalidExpressionException syntax(String message, int offset) {
    return new InvalidExpressionException("SyntaxError: " + message, offset);
  }

  /** Returns where in the text the fault lies. */
  public int offset() {
    return offset;
  }
}
