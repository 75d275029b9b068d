package dev.pratique.cel.internal.policy.lint;

import dev.pratique.internal.document.schema.FieldType;
import java.util.List;
import java.util.function.Predicate;

/**
 * What lint knows of the value of an expression.
 *
 * @param inner the type within all the lists
 * @param lists how many lists lie around it
 * @param isRequested whether the value is a part of the request, and so may lack any key
 * @param isOptional whether a missing field below it gives none, and not an error
 */
record ValueType(FieldType inner, int lists, boolean isRequested, boolean isOptional) {
  static final ValueType UNKNOWN = of(FieldType.UNKNOWN, false);

  static ValueType of(FieldType type, boolean isRequested) {
    return type.isList()
        ? of(type.element().orElseThrow(), isRequested).inList()
        : new ValueType(type, 0, isRequested, false);
  }

  ValueType inList() {
    return new ValueType(inner, lists + 1, isRequested, false);
  }

  /** Returns the type of a list's elements or of a map's values. */
  ValueType element() {
    return lists > 0
        ? new ValueType(inner, lists - 1, isRequested, false)
        : of(inner.mapValue(), isRequested);
  }

  ValueType optional(boolean value) {
    return new ValueType(inner, lists, isRequested, value);
  }

  ValueType or(ValueType other) {
    return lists == other.lists
        ? new ValueType(
            FieldType.anyOf(List.of(inner, other.inner)),
            lists,
            isRequested && other.isRequested,
            isOptional || other.isOptional)
        : UNKNOWN;
  }

  /** Returns whether the value is no list, and its type passes a test. */
  boolean is(Predicate<FieldType> test) {
    return lists == 0 && test.test(inner);
  }

  String describe() {
    return lists > 0 ? "a list" : inner.describe();
  }
}
