package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import org.jspecify.annotations.Nullable;

/** The operators of conditions. One that cannot compare its operands is false, negated or not. */
enum Operator {
  EQUALS("Equals"),
  NOT_EQUALS("NotEquals"),
  ANY_IN("AnyIn"),
  ALL_IN("AllIn"),
  ANY_NOT_IN("AnyNotIn"),
  ALL_NOT_IN("AllNotIn"),
  GREATER_THAN("GreaterThan"),
  GREATER_THAN_OR_EQUALS("GreaterThanOrEquals"),
  LESS_THAN("LessThan"),
  LESS_THAN_OR_EQUALS("LessThanOrEquals"),
  DURATION_GREATER_THAN("DurationGreaterThan"),
  DURATION_GREATER_THAN_OR_EQUALS("DurationGreaterThanOrEquals"),
  DURATION_LESS_THAN("DurationLessThan"),
  DURATION_LESS_THAN_OR_EQUALS("DurationLessThanOrEquals"),
  IN("In"),
  NOT_IN("NotIn");

  private final String spelling;

  Operator(String spelling) {
    this.spelling = spelling;
  }

  /** Finds an operator whatever its case; {@code Equal} and {@code NotEqual} are old spellings. */
  static @Nullable Operator named(String name) {
    for (Operator operator : values()) {
      if (operator.spelling.equalsIgnoreCase(name)) {
        return operator;
      }
    }
    return name.equalsIgnoreCase("Equal")
        ? EQUALS
        : name.equalsIgnoreCase("NotEqual") ? NOT_EQUALS : null;
  }

  boolean holds(Operand key, Operand value, Budget budget) {
    return switch (this) {
      case EQUALS -> isEqual(key, value, false, budget);
      case NOT_EQUALS -> !Json.isAbsent(key.json) && !isEqual(key, value, true, budget);
      case ANY_IN, ALL_IN, ANY_NOT_IN, ALL_NOT_IN, IN, NOT_IN ->
          Membership.holds(this, key.json, value.candidates(budget), budget);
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

  @Override
  public String toString() {
    return spelling;
  }
}
