package dev.pratique.internal.classic.condition;

import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.classic.provenance.Derivation;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.List;

/** Says what it is about its two sides that makes a condition hold. Not thread-safe. */
final class OperatorCulprits {
  private final Culprits culprits;
  private final Budget budget;

  OperatorCulprits(String condition, Budget budget) {
    this.culprits = new Culprits(condition, budget);
    this.budget = budget;
  }

  /** Takes the sides of a condition that holds. */
  List<Culprit> find(Operator operator, Derivation key, Derivation value) {
    switch (operator) {
      case EQUALS -> culprits.addOrdered(key, value, Order.NONE, false);
      case NOT_EQUALS ->
          culprits.addOrdered(key, value, Culprits.order(key.value(), value.value()), false);
      case GREATER_THAN, DURATION_GREATER_THAN ->
          culprits.addOrdered(key, value, Order.GREATER, false);
      case LESS_THAN, DURATION_LESS_THAN -> culprits.addOrdered(key, value, Order.LESS, false);
      case GREATER_THAN_OR_EQUALS, DURATION_GREATER_THAN_OR_EQUALS ->
          culprits.addOrdered(key, value, Order.GREATER, true);
      case LESS_THAN_OR_EQUALS, DURATION_LESS_THAN_OR_EQUALS ->
          culprits.addOrdered(key, value, Order.LESS, true);
      case ANY_NOT_IN, ALL_NOT_IN, NOT_IN -> addKeys(operator, key, value);
      case ANY_IN, ALL_IN, IN -> {
        addKeys(operator, key, value);
        addMatches(key, value);
      }
    }
    return culprits.found();
  }

  private void addKeys(Operator operator, Derivation key, Derivation value) {
    Operand set = new Operand(value.value());
    boolean isList = key.value().isArray() && !key.value().isEmpty();
    for (Derivation each : isList ? key.elements() : List.of(key)) {
      if (!isList || Evidence.holdsAlone(operator, each.value(), set, budget)) {
        culprits.addValues(List.of(each), value.location());
      }
    }
  }

  /** The resource may be on either side, as in {@code "*:latest" AnyIn {{ images }}}. */
  private void addMatches(Derivation key, Derivation value) {
    if (value.location() == null) {
      return;
    }
    Operand keys = new Operand(key.value());
    for (Derivation each : value.value().isArray() ? value.elements() : List.of(value)) {
      if (!value.value().isArray()
          || Operators.holds(
              Operator.ANY_IN, keys, new Operand(Json.array().add(each.value())), budget)) {
        culprits.addValues(List.of(each));
      }
    }
  }
}
