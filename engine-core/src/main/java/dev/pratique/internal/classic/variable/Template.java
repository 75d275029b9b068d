package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.EvaluationException;
import org.jspecify.annotations.Nullable;

/** A value of any type from a policy, with its variables and references compiled. Immutable. */
public interface Template {
  /**
   * Returns the value with its variables substituted; throws {@link EvaluationException} if one
   * fails.
   */
  JsonNode render(Scope scope);

  /**
   * Returns the value if it has no variables, so that callers can compile it further; else null.
   */
  @Nullable JsonNode constant();
}
