package dev.pratique.internal.document.schema;

import java.util.List;
import java.util.Map;

/** What a value has to look like. */
sealed interface Shape {
  /** A map with known fields. */
  record Struct(Map<String, Shape> fields, List<String> required) implements Shape {}

  record MapOf(Shape value) implements Shape {}

  record ListOf(Shape element) implements Shape {}

  /** A text; one of the choices, if there are any. */
  record Text(List<String> choices) implements Shape {}

  /** One of several shapes. Only {@link FieldType} makes and reads these. */
  record Union(List<Shape> members) implements Shape {}

  enum Simple implements Shape {
    ANY,
    BOOLEAN,
    INTEGER,
    NUMBER,
    /** A number, or a text such as {@code 2Gi}. */
    QUANTITY,
    INTEGER_OR_TEXT
  }
}
