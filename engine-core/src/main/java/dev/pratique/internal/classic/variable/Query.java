package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.jmespath.Expression;
import dev.pratique.internal.classic.jmespath.ExpressionException;
import org.jspecify.annotations.Nullable;

/**
 * A JMESPath expression from a policy, which may itself hold {@code {{ }}}. Searching throws {@link
 * EvaluationException}, with no prefix to its message: an {@link ExpressionException} if the
 * expression failed, rather than a variable in it or a context entry. Immutable.
 */
public interface Query {
  /** Searches the variables in sight. */
  JsonNode search(Scope scope);

  /** Searches a value. The scope serves the variables in the expression's text. */
  JsonNode search(JsonNode input, Scope scope);

  /** Searches the variables in sight, and returns null for an unknown key. */
  @Nullable JsonNode find(Scope scope);

  /** Searches the variables in sight as {@link Expression#findElements} does. */
  @Nullable JsonNode findElements(Scope scope);

  /** Returns the text as written. */
  String source();

  /** Returns the text with its variables substituted, for a message. */
  String source(Scope scope);
}
