package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;

/**
 * Applies the operators of conditions. One that cannot compare its operands is false, negated or
 * not.
 */
final class Operators {
  private Operators() {}

  static boolean holds(Operator operator, Operand key, Operand value, Budget budget) {
    return switch (operator) {
      case EQUALS -> isEqual(key, value, false, budget);
      case NOT_EQUALS -> !Json.isAbsent(key.json) && !isEqual(key, value, true, budget);
      case ANY_IN, ALL_IN, ANY_NOT_IN, ALL_NOT_IN, IN, NOT_IN ->
          Membership.holds(operator, key.json, value.candidates(budget), budget);
      case GREATER_THAN -> Order.of(key, value) == Order.GREATER;
      case GREATER_THAN_OR_EQUALS -> Order.of(key, value).isAtLeast();
      case LESS_THAN -> Order.of(key, value) == Order.LESS;
      case LESS_THAN_OR_EQUALS -> Order.of(key, value).isAtMost();
      case DURATION_GREATER_THAN -> Order.ofDurations(key, value) == Order.GREATER;
      case DURATION_GREATER_THAN_OR_EQUALS -> Order.ofDurations(key, value).isAtLeast();
      case DURATION_LESS_THAN -> Order.ofDurations(key, value) == Order.LESS;
      case DURATION_LESS_THAN_OR_EQUALS -> Order.ofDurations(key, value).isAtMost();
    };
  }

  /**
   * In Kyverno a key that is a quantity is neither equal nor unequal to a wildcard that fits it.
   */
  private static boolean isEqual(
      Operand key, Operand value, boolean wildcardsFitQuantities, Budget budget) {
    if (!(key.json instanceof TextNode text)) {
      return key.json.isNumber()
          ? Order.ofNumbers(key, value) == Order.EQUAL
          : !Json.isAbsent(key.json) && Json.equal(key.json, value.json);
    }
    Order order = Order.ofMeasures(key, value);
    if (order != Order.NONE) {
      return order == Order.EQUAL;
    }
    return value.fits(text.textValue(), budget)
        && (wildcardsFitQuantities || key.quantity() == null);
  }
}
