package dev.pratique.internal.value.budget;

import static java.util.Objects.requireNonNull;

/**
 * A limit was reached, or a data source was never given. It is no {@link EvaluationException}, so
 * that no default value, {@code ||} or lenient {@code foreach} can turn it into a pass.
 */
public final class AbortException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public AbortException(String message) {
    super(message, null, false, false);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
