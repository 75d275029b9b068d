package dev.pratique.cel.internal.function;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.pratique.cel.internal.value.CelException;
import dev.pratique.internal.budget.Budget;

/** Compiles regular expressions in Go's syntax. */
public final class Regexes {
  private Regexes() {}

  public static Pattern compile(String regex, Budget budget) {
    budget.spend(16L * regex.length());
    try {
      return Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw new CelException(String.valueOf(e.getMessage()));
    }
  }
}
