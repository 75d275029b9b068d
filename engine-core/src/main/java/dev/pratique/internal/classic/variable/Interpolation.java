package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.json.AuthoredText;
import dev.pratique.internal.value.json.SerializedText;
import java.util.ArrayList;
import java.util.List;

/**
 * A text with variables, for callers that have to escape each value for where it lands. Immutable.
 */
public final class Interpolation {
  private final List<String> pieces;
  private final List<Variable> variables;

  Interpolation(List<String> pieces, List<Variable> variables) {
    this.pieces = pieces;
    this.variables = variables;
  }

  /** Returns the policy's own text before, between and after the variables. */
  public List<String> pieces() {
    return pieces;
  }

  /**
   * Returns each variable's value as text, which is {@link AuthoredText} if the value was, and
   * {@link SerializedText} if it was a list or map.
   */
  public List<JsonNode> values(Scope scope) {
    List<JsonNode> values = new ArrayList<>(variables.size());
    for (Variable variable : variables) {
      JsonNode value = variable.expand(variable.lookUp(scope, 0), scope, 0);
      if (value.isContainerNode()) {
        values.add(new SerializedText(Variable.asText(value, scope)));
      } else {
        values.add(value.isTextual() ? value : TextNode.valueOf(Variable.asText(value, scope)));
      }
    }
    return values;
  }
}
