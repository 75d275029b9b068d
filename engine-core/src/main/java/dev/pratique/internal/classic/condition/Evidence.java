package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.value.budget.Budget;
import java.util.List;

/** A condition that held, with its variables substituted. */
public record Evidence(JsonNode key, Operator operator, JsonNode value) {
  /** Returns the elements of a list of keys that make a set operator hold; otherwise none. */
  public List<JsonNode> keysAtFault(Budget budget) {
    return switch (operator) {
      case ANY_IN, ALL_IN, IN, ANY_NOT_IN, ALL_NOT_IN, NOT_IN ->
          key.isArray()
              ? ConditionOffences.keysAtFault(operator, key, new Operand(value), budget)
              : List.of();
      default -> List.of();
    };
  }
}
