package dev.pratique.internal.classic.variable;

import dev.pratique.internal.classic.jmespath.UnknownKeyException;
import dev.pratique.internal.value.budget.EvaluationException;

/** A value cannot be worked out because a path in it names a key that is not there. */
public final class MissingKeyException extends EvaluationException {
  private static final long serialVersionUID = 1L;

  private MissingKeyException(String message) {
    super(message);
  }

  /** Returns whether a failure goes back to a key that is not there. */
  public static boolean isCauseOf(EvaluationException failure) {
    return failure instanceof MissingKeyException
        || failure instanceof UnknownKeyException
        || (failure instanceof UnresolvedVariableException variable && variable.isUnknownKey());
  }

  /** Returns a failure in other words, which is of this type if it goes back to a missing key. */
  public static EvaluationException reworded(String message, EvaluationException failure) {
    return isCauseOf(failure) ? new MissingKeyException(message) : new EvaluationException(message);
  }
}
