package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;

/** Says what it is about its operands that makes a condition of a denial hold. */
final class ConditionOffences {
  private ConditionOffences() {}

  static void add(Operator operator, Operand key, Operand value, Offences offences, Budget budget) {
    switch (operator) {
      case EQUALS -> offences.addValue(key.json);
      case NOT_EQUALS -> addPair(Order.of(key, value), key, value, offences);
      case GREATER_THAN,
          GREATER_THAN_OR_EQUALS,
          DURATION_GREATER_THAN,
          DURATION_GREATER_THAN_OR_EQUALS ->
          addPair(Order.GREATER, key, value, offences);
      case LESS_THAN, LESS_THAN_OR_EQUALS, DURATION_LESS_THAN, DURATION_LESS_THAN_OR_EQUALS ->
          addPair(Order.LESS, key, value, offences);
      case ANY_NOT_IN, ALL_NOT_IN, NOT_IN -> addKeys(operator, key, value, offences, budget);
      case ANY_IN, ALL_IN, IN -> {
        addKeys(operator, key, value, offences, budget);
        addMatchedValues(key, value, offences.at("matched"), budget);
      }
    }
  }

  /** Sides that have moved towards each other are no worse than before. */
  private static void addPair(Order direction, Operand key, Operand value, Offences offences) {
    offences.addBeyondBound(
        Json.array().add(key.json).add(value.json),
        earlier ->
            earlier.isArray()
                && switch (direction) {
                  case GREATER ->
                      isAtMost(key.json, earlier.get(0)) && isAtMost(earlier.get(1), value.json);
                  case LESS ->
                      isAtMost(earlier.get(0), key.json) && isAtMost(value.json, earlier.get(1));
                  case EQUAL, NONE -> false;
                });
  }

  private static boolean isAtMost(JsonNode left, JsonNode right) {
    return Json.equal(left, right) || Order.of(new Operand(left), new Operand(right)).isAtMost();
  }

  private static void addKeys(
      Operator operator, Operand key, Operand value, Offences offences, Budget budget) {
    if (!key.json.isArray() || key.json.isEmpty()) {
      offences.addValue(key.json);
      return;
    }
    keysAtFault(operator, key.json, value, budget).forEach(offences::addValue);
  }

  /** Of a list of keys, those are at fault for which the condition would hold alone. */
  static List<JsonNode> keysAtFault(
      Operator operator, JsonNode keys, Operand value, Budget budget) {
    List<JsonNode> atFault = new ArrayList<>();
    for (JsonNode element : keys) {
      if (Operators.holds(operator, new Operand(Json.array().add(element)), value, budget)) {
        atFault.add(element);
      }
    }
    return atFault;
  }

  /** The object may be on either side, as in {@code "*:latest" AnyIn {{ images }}}. */
  private static void addMatchedValues(
      Operand key, Operand value, Offences offences, Budget budget) {
    for (JsonNode element : value.json.isArray() ? value.json : Json.array()) {
      if (Operators.holds(Operator.ANY_IN, key, new Operand(Json.array().add(element)), budget)) {
        offences.addValue(element);
      }
    }
  }
}
