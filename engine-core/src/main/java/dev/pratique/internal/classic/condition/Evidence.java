package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.List;

/** A condition that held, with its variables substituted. */
public record Evidence(JsonNode key, Operator operator, JsonNode value) {
  /** Returns the elements of a list of keys that make a set operator hold; otherwise none. */
  public List<JsonNode> keysAtFault(Budget budget) {
    return switch (operator) {
      case ANY_IN, ALL_IN, IN, ANY_NOT_IN, ALL_NOT_IN, NOT_IN -> {
        Operand set = new Operand(value);
        yield key.isArray()
            ? Streams.stream(key).filter(each -> holdsAlone(operator, each, set, budget)).toList()
            : List.of();
      }
      default -> List.of();
    };
  }

  /** Of a list of keys, those are at fault for which the condition would hold alone. */
  static boolean holdsAlone(Operator operator, JsonNode key, Operand set, Budget budget) {
    return Operators.holds(operator, new Operand(Json.array().add(key)), set, budget);
  }
}
