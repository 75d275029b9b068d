package dev.pratique.internal.classic.jmespath;

import dev.pratique.internal.value.budget.EvaluationException;

/** An expression itself failed, as opposed to a context entry that it read. */
public class ExpressionException extends EvaluationException {
  private static final long serialVersionUID = 1L;

  public ExpressionException(String message) {
    super(message);
  }
}
