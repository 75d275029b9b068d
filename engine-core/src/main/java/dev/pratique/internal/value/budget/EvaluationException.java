package dev.pratique.internal.value.budget;

import static java.util.Objects.requireNonNull;

/**
 * A rule cannot be evaluated on this input. It becomes an {@code error} result, so it has no stack
 * trace.
 */
public class EvaluationException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public EvaluationException(String message) {
    super(message, null, false, false);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
