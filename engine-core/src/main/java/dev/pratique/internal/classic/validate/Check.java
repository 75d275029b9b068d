package dev.pratique.internal.classic.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import org.jspecify.annotations.Nullable;

/** What a validate rule, or one entry of its {@code foreach}, asks for. Immutable. */
interface Check {
  /**
   * Returns the result, which may be {@link Outcome#none}.
   *
   * @param element the element that a pattern is matched with, or null for the resource
   */
  Outcome run(RuleContext context, Scope scope, @Nullable JsonNode element);

  /**
   * Adds everything that fails the check. Throws {@link EvaluationException} if it cannot be run.
   */
  void findOffences(
      RuleContext context, Scope scope, @Nullable JsonNode element, Offences offences);

  /** Returns whether it leaves it to the list of its loop to say what is wrong. */
  default boolean failsForEverything() {
    return false;
  }
}
