package dev.pratique.internal.classic.model;

import java.util.Optional;

/** The operators of conditions. {@code In} and {@code NotIn} are deprecated. */
public enum Operator {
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
  public static Optional<Operator> named(String name) {
    for (Operator operator : values()) {
      if (operator.spelling.equalsIgnoreCase(name)) {
        return Optional.of(operator);
      }
    }
    if (name.equalsIgnoreCase("Equal")) {
      return Optional.of(EQUALS);
    }
    return name.equalsIgnoreCase("NotEqual") ? Optional.of(NOT_EQUALS) : Optional.empty();
  }

  @Override
  public String toString() {
    return spelling;
  }
}
