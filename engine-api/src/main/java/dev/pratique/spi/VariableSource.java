package dev.pratique.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Request;
import dev.pratique.Rule;
import java.util.Map;

/**
 * Gives variables their values from outside, as Kyverno's values file does. A key is a name or a
 * dotted path, such as {@code dictionary.data.env}. A context entry that needs a data source is not
 * loaded when it gets a value here.
 */
@FunctionalInterface
public interface VariableSource {
  /** Returns the values for a rule on a request. */
  Map<String, JsonNode> variables(Rule rule, Request request);

  /** Returns further values for one element of the rule's {@code foreach}. */
  default Map<String, JsonNode> elementVariables(Rule rule, int elementIndex) {
    return Map.of();
  }
}
