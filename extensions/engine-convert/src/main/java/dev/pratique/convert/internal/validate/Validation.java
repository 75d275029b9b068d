package dev.pratique.convert.internal.validate;

import dev.pratique.convert.internal.cel.Cel;
import java.util.Map;

/**
 * One entry of {@code validations}.
 *
 * @param message a literal, or the expression that makes it
 * @param extras fields that are copied as they are
 */
public record Validation(Cel test, Cel message, Map<String, String> extras) {
  public Validation(Cel test, Cel message) {
    this(test, message, Map.of());
  }

  /** Returns the same validation for the requests that meet a condition. */
  public Validation onlyIf(Cel condition) {
    return new Validation(condition.not().orElse(test), message, extras);
  }
}
