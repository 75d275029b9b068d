package dev.pratique.spi;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The answer of a data source: found, absent or failed. A policy may have a default for what is
 * absent, so never report a failure as an absence. Immutable.
 *
 * @param <T> what was looked up
 */
public final class Lookup<T> {
  private final @Nullable T value;
  private final @Nullable String failure;

  private Lookup(@Nullable T value, @Nullable String failure) {
    this.value = value;
    this.failure = failure;
  }

  /** Returns a value that was found. */
  public static <T> Lookup<T> found(T value) {
    return new Lookup<>(requireNonNull(value), null);
  }

  /** Returns the certain answer that there is no such thing. */
  public static <T> Lookup<T> absent() {
    return new Lookup<>(null, null);
  }

  /** Returns {@link #found} for a value and {@link #absent} for null. */
  public static <T> Lookup<T> ofNullable(@Nullable T value) {
    return new Lookup<>(value, null);
  }

  /** Returns a failure to find out. The reason appears in the rule's message. */
  public static <T> Lookup<T> failed(String reason) {
    return new Lookup<>(null, requireNonNull(reason));
  }

  /** Returns the value, if it was found. */
  public Optional<T> value() {
    return Optional.ofNullable(value);
  }

  /**
   * Returns whether there certainly is no such thing. A failure has no value, but is not absent.
   */
  public boolean isAbsent() {
    return value == null && failure == null;
  }

  /** Returns the reason, if the lookup failed. */
  public Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  /** Converts a value that was found, and keeps an absence or a failure. */
  public <R> Lookup<R> map(Function<? super T, ? extends R> mapper) {
    return value == null ? new Lookup<>(null, failure) : found(mapper.apply(value));
  }

  @Override
  public String toString() {
    return value != null ? "found" : failure != null ? "failed: " + failure : "absent";
  }
}
