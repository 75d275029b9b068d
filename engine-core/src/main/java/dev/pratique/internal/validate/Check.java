package dev.pratique.internal.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.rule.Outcome;
import dev.pratique.internal.rule.RuleContext;
import dev.pratique.internal.variable.Scope;
import org.jspecify.annotations.Nullable;

/** What a validate rule, or one entry of its {@code foreach}, asks for. Immutable. */
interface Check {
  /**
   * Returns the result, which may be {@link Outcome#none}.
   *
   * @param element the element that a pattern is matched with, or null for the resource
   */
  Outcome run(RuleContext context, Scope scope, @Nullable JsonNode element);
}
