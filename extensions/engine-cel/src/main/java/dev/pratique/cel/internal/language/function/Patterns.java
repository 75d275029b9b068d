package dev.pratique.cel.internal.language.function;

import com.google.re2j.Pattern;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.regex.Regexes;

/** Compiles the regular expressions that functions take. */
public final class Patterns {
  private Patterns() {}

  public static Pattern compile(String regex, Budget budget) {
    budget.spend(Regexes.compilingCost(regex));
    try {
      Pattern pattern = Regexes.compile(regex);
      budget.spend(4L * pattern.programSize());
      return pattern;
    } catch (EvaluationException e) {
      throw new CelException(e.getMessage());
    }
  }
}
