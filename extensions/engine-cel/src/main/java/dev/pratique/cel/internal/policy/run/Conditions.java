package dev.pratique.cel.internal.policy.run;

import dev.pratique.FailurePolicy;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.model.NamedExpression;
import dev.pratique.internal.extension.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A list such as {@code matchConditions}. One that is false outweighs errors in the others.
 * Immutable.
 */
public final class Conditions {
  private final List<Expression> conditions;

  public Conditions(List<NamedExpression> written, ExpressionCompiler compiler) {
    this.conditions =
        written.stream().map(each -> compiler.compile(each.expression(), "bool")).toList();
  }

  /**
   * Returns null if the policy goes on, and else its outcome. Under {@code failurePolicy: Ignore}
   * an error is a skip that names its cause; otherwise it is thrown as {@link CelException}.
   */
  public @Nullable Outcome check(Run run, Outcome ifFalse) {
    try {
      return hold(run) ? null : ifFalse;
    } catch (CelException e) {
      if (run.context().rule().policy().failurePolicy() == FailurePolicy.FAIL) {
        throw e;
      }
      return Outcome.skip(
          "failurePolicy is Ignore, and matchConditions could not be evaluated: " + e.getMessage());
    }
  }

  /** Throws {@link CelException} with every error, if there is one and no condition is false. */
  public boolean hold(Run run) {
    List<String> errors = null;
    for (int i = 0; i < conditions.size(); i++) {
      try {
        if (!conditions.get(i).test(run)) {
          return false;
        }
      } catch (CelException e) {
        errors = errors == null ? new ArrayList<>() : errors;
        errors.add(e.getMessage());
      }
    }
    if (errors == null) {
      return true;
    }
    throw new CelException(
        run.style() == MessageStyle.KYVERNO || errors.size() == 1
            ? String.join("; ", errors)
            : errors.toString());
  }
}
