package dev.pratique.cel.internal.language;

import com.google.re2j.Pattern;
import dev.pratique.cel.internal.language.function.Patterns;
import dev.pratique.cel.internal.language.value.CelException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A regular expression that is not a constant. It remembers the first few that it compiles, because
 * most come from a short list, as in {@code patterns.exists(p, name.matches(p))}.
 */
final class ComputedRegex extends PlanNode {
  private static final int MOST_PATTERNS = 64;
  private static final int LARGEST_PATTERN = 1000;

  private final PlanNode text;
  private final Map<String, Pattern> compiled = new ConcurrentHashMap<>();

  ComputedRegex(PlanNode text) {
    this.text = text;
  }

  /** Returns a pattern, or else the value as it is, for the function to deal with. */
  @Override
  Object evaluate(Activation activation) {
    Object value = text.evaluate(activation);
    if (!(value instanceof String regex) || regex.length() > LARGEST_PATTERN) {
      return value;
    }
    Pattern pattern = compiled.get(regex);
    if (pattern == null) {
      try {
        pattern = Patterns.compile(regex, activation.budget);
      } catch (CelException e) {
        return regex;
      }
      if (compiled.size() < MOST_PATTERNS && pattern.programSize() <= LARGEST_PATTERN) {
        compiled.put(regex, pattern);
      }
    }
    return pattern;
  }
}
