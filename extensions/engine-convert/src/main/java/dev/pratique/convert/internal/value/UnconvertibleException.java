package dev.pratique.convert.internal.value;

import static java.util.Objects.requireNonNull;

import dev.pratique.Position;
import dev.pratique.internal.document.Field;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Says why a rule cannot be converted faithfully. */
public final class UnconvertibleException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Position position;
  private final String advice;

  public UnconvertibleException(String reason, String advice) {
    this(null, reason, advice);
  }

  public UnconvertibleException(@Nullable Position position, String reason, String advice) {
    super(reason, null, false, false);
    this.position = position;
    this.advice = advice;
  }

  public static UnconvertibleException at(Field field, String reason, String advice) {
    return new UnconvertibleException(field.position(), reason, advice);
  }

  /** Runs a translation, and blames a field for whatever stops it and names no place itself. */
  public static <T> T within(Field field, Supplier<T> translation) {
    try {
      return translation.get();
    } catch (UnconvertibleException e) {
      throw e.position != null ? e : at(field, e.reason(), e.advice);
    }
  }

  public Position positionOr(Position fallback) {
    return position == null ? fallback : position;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }

  public String advice() {
    return advice;
  }
}
