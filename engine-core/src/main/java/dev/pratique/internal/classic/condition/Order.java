package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.node.DoubleNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.quantity.Quantity;
import dev.pratique.internal.value.semver.Semver;

/** How a key compares with a value. Operands of types that do not compare are {@link #NONE}. */
enum Order {
  LESS,
  EQUAL,
  GREATER,
  NONE;

  /** Compares as durations, or else as quantities, numbers or versions. */
  static Order of(Operand key, Operand value) {
    Order order = ofMeasures(key, value);
    if (order == NONE) {
      order = ofNumbers(key, value);
    }
    if (order != NONE) {
      return order;
    }
    Double seconds = key.number();
    if (seconds != null) {
      return ofMeasures(new Operand(DoubleNode.valueOf(seconds)), value);
    }
    Semver left = key.version();
    Semver right = value.version();
    return left == null || right == null ? NONE : ofSign(left.compareTo(right));
  }

  /**
   * Compares as durations if either side is one and the other is one or a number; else as
   * quantities.
   */
  static Order ofMeasures(Operand key, Operand value) {
    // The value comes first, since it is usually a constant that saves parsing the key.
    if (hasUnitOfTime(value)
        ? key.json.isNumber() || hasUnitOfTime(key)
        : value.json.isNumber() && hasUnitOfTime(key)) {
      return ofDurations(key, value);
    }
    Quantity right = value.quantity();
    Quantity left = right == null ? null : key.quantity();
    return left == null || right == null ? NONE : ofSign(left.compareTo(right));
  }

  static Order ofDurations(Operand key, Operand value) {
    Long left = key.durationOrSeconds();
    Long right = value.durationOrSeconds();
    return left == null || right == null ? NONE : ofSign(Long.compare(left, right));
  }

  static Order ofNumbers(Operand key, Operand value) {
    if (Json.isLong(key.json) && Json.isLong(value.json)) {
      return ofSign(Long.compare(key.json.longValue(), value.json.longValue()));
    }
    Double left = key.number();
    Double right = value.number();
    if (left == null || right == null || left.isNaN() || right.isNaN()) {
      return NONE;
    }
    return left < right ? LESS : left > right ? GREATER : EQUAL;
  }

  private static boolean hasUnitOfTime(Operand operand) {
    return operand.duration() != null && !"0".equals(operand.json.textValue());
  }

  private static Order ofSign(int sign) {
    return sign < 0 ? LESS : sign > 0 ? GREATER : EQUAL;
  }

  boolean isAtLeast() {
    return this == GREATER || this == EQUAL;
  }

  boolean isAtMost() {
    return this == LESS || this == EQUAL;
  }
}
