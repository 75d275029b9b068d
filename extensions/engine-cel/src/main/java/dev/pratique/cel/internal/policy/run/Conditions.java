package dev.pratique.cel.internal.policy.run;

import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * A list such as {@code matchConditions}. One that is false outweighs errors in the others.
 * Immutable.
 */
public final class Conditions {
  private final List<Expression> conditions;
  private final boolean errorsAreFalse;

  private Conditions(List<Expression> conditions, boolean errorsAreFalse) {
    this.conditions = conditions;
    this.errorsAreFalse = errorsAreFalse;
  }

  /** Compiles conditions whose errors always count. */
  public static Conditions compile(Field list, ExpressionCompiler expressions) {
    return new Conditions(
        list.elements().stream()
            .map(each -> expressions.compile(each.get("expression"), "bool"))
            .toList(),
        false);
  }

  /**
   * Compiles the {@code matchConditions} of a spec, whose failure policy may excuse their errors.
   */
  public static Conditions of(Field spec, ExpressionCompiler expressions) {
    return new Conditions(
        compile(spec.get("matchConditions"), expressions).conditions,
        spec.get("failurePolicy").text().equals("Ignore"));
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
    if (errors == null || errorsAreFalse) {
      return errors == null;
    }
    throw new CelException(
        run.style() == MessageStyle.KYVERNO || errors.size() == 1
            ? String.join("; ", errors)
            : errors.toString());
  }
}
