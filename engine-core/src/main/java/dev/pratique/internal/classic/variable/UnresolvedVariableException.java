package dev.pratique.internal.classic.variable;

import dev.pratique.internal.classic.jmespath.ExpressionException;
import dev.pratique.internal.classic.jmespath.InvalidExpressionException;
import dev.pratique.internal.value.budget.EvaluationException;

/** A {@code {{ }}} has no value. */
public final class UnresolvedVariableException extends EvaluationException {
  private static final long serialVersionUID = 1L;

  private final boolean unknownKey;

  UnresolvedVariableException(String variable, Place place, EvaluationException cause) {
    super(
        "failed to resolve "
            + variable
            + " at path "
            + place.path()
            + ": "
            + describe(variable, cause));
    this.unknownKey = MissingKeyException.isCauseOf(cause);
  }

  /** Words the failure of a search of the variables as Kyverno does. */
  public static String describe(String query, EvaluationException cause) {
    if (query.isBlank()) {
      return "invalid query (nil)";
    }
    if (cause instanceof InvalidExpressionException) {
      return "incorrect query " + query + ": " + cause.getMessage();
    }
    return (cause instanceof ExpressionException ? "JMESPath query failed: " : "")
        + cause.getMessage();
  }

  /** Returns whether the variable's path names a key that is not there. */
  public boolean isUnknownKey() {
    return unknownKey;
  }
}
