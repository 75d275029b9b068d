package dev.pratique.spi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Incubating;
import java.util.List;
import java.util.function.Function;

/**
 * A function that a host adds to CEL. Its arguments and its result have the type {@code dyn}, and
 * pass as JSON: timestamps and durations arrive as text, and bytes as base64. It is called from
 * many threads, never while a policy is compiled, and may not change its arguments.
 */
@Incubating
public interface CelFunction {
  /**
   * Returns a function with a fixed number of arguments.
   *
   * @throws IllegalArgumentException if that number is negative, or the name is not one or more
   *     identifiers with dots between them
   */
  static CelFunction of(String name, int arity, Function<List<JsonNode>, JsonNode> body) {
    requireNonNull(body);
    if (!name.matches("[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)*")) {
      throw new IllegalArgumentException("CEL cannot call a function named `" + name + "`");
    }
    if (arity < 0) {
      throw new IllegalArgumentException("the number of arguments cannot be negative");
    }
    record Simple(String name, int arity, Function<List<JsonNode>, JsonNode> body)
        implements CelFunction {
      @Override
      public JsonNode apply(List<JsonNode> arguments) {
        return body.apply(arguments);
      }
    }
    return new Simple(name, arity, body);
  }

  /** Returns the name that expressions call it by, such as {@code acme.owner}. */
  String name();

  /** Returns the number of arguments. A call with another number is a diagnostic. */
  int arity();

  /**
   * Returns the result. An exception is an error of the expression, with the exception's message.
   */
  JsonNode apply(List<JsonNode> arguments);
}
