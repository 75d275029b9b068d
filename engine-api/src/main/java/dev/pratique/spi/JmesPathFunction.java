package dev.pratique.spi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Function;

/** A function that a host adds to JMESPath. It may not change its arguments. */
public interface JmesPathFunction {
  /**
   * Returns a function with a fixed number of arguments.
   *
   * @throws IllegalArgumentException if that number is negative
   */
  static JmesPathFunction of(String name, int arity, Function<List<JsonNode>, JsonNode> body) {
    requireNonNull(name);
    requireNonNull(body);
    if (arity < 0) {
      throw new IllegalArgumentException("the number of arguments cannot be negative");
    }
    return new JmesPathFunction() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public int arity() {
        return arity;
      }

      @Override
      public JsonNode apply(List<JsonNode> arguments) {
        return body.apply(arguments);
      }
    };
  }

  /** Returns the name that expressions call it by. */
  String name();

  /** Returns the number of arguments. A call with another number is a diagnostic. */
  int arity();

  /** Returns the result. An exception makes the rule an error, with the exception's message. */
  JsonNode apply(List<JsonNode> arguments);
}
