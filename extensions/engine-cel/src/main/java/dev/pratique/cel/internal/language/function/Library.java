package dev.pratique.cel.internal.language.function;

import org.jspecify.annotations.Nullable;

/**
 * A set of functions. The compiler asks only for the names that an expression uses, so a library
 * costs nothing until then:
 *
 * <pre>{@code
 * switch (name) {
 *   case "shout" -> overloads.method("string -> string", call -> call.string(0) + "!");
 *   default -> {}
 * }
 * }</pre>
 */
public interface Library {
  /** Adds this library's overloads of a function, whose name may be qualified: {@code math.abs}. */
  void declare(String name, Overloads overloads);

  /**
   * Returns the type of a field of one of this library's object types, as in a signature, or null
   * if there is no such type or field.
   */
  default @Nullable String fieldType(String typeName, String field) {
    return null;
  }

  /** Returns whether expressions may construct, and select from, objects of this type. */
  default boolean hasObjectType(String typeName) {
    return false;
  }
}
