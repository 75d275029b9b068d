package dev.pratique.internal.classic.validate;

import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.model.ConditionBlock;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.value.budget.EvaluationException;
import org.jspecify.annotations.Nullable;

/** The preconditions of a rule of any type. Immutable. */
public final class Preconditions {
  static final String ERROR = "failed to evaluate preconditions: ";
  private static final Outcome.Single NOT_MET = Outcome.skip("preconditions not met");

  private final Conditions conditions;

  private Preconditions(Conditions conditions) {
    this.conditions = conditions;
  }

  public static Preconditions compile(ConditionBlock preconditions, ClassicToolchain toolchain) {
    return new Preconditions(Conditions.compile(preconditions, toolchain.templates()));
  }

  /** Returns null if they hold, and otherwise the rule's outcome. */
  public @Nullable Outcome check(ClassicContext context) {
    Conditions.Answer answer;
    try {
      answer = conditions.evaluate(context.scope());
    } catch (EvaluationException e) {
      return Outcome.error(ERROR + e.getMessage());
    }
    if (answer.holds()) {
      return null;
    }
    String why = answer.message();
    return why.isEmpty() ? NOT_MET : Outcome.skip(NOT_MET.message() + "; " + why);
  }
}
