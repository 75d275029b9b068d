package dev.pratique.internal.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.budget.EvaluationException;
import dev.pratique.internal.environment.Environment;

/**
 * A compiled JMESPath expression. Searching throws {@link EvaluationException} on failure.
 * Immutable.
 */
public interface Expression {
  JsonNode search(Bindings bindings);

  JsonNode search(JsonNode input, Environment environment);
}
