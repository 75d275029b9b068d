package dev.pratique;

import java.time.Duration;

/**
 * The bounds on input and on work. The defaults lie above anything that a cluster stores, and an
 * error names the limit that was reached. Immutable: each {@code with} method returns a copy, or
 * throws {@link IllegalArgumentException} for a limit that is not positive.
 */
public final class Limits {
  private static final Limits DEFAULTS =
      new Limits(16 << 20, 1_000_000, 200, 500_000, 20_000_000, 32 << 20, Duration.ofSeconds(30));

  private final int documentSize;
  private final int documentValues;
  private final int depth;
  private final int aliasExpansion;
  private final long steps;
  private final long outputSize;
  private final Duration timeout;

  private Limits(
      int documentSize,
      int documentValues,
      int depth,
      int aliasExpansion,
      long steps,
      long outputSize,
      Duration timeout) {
    if (documentSize <= 0
        || documentValues <= 0
        || depth <= 0
        || aliasExpansion <= 0
        || steps <= 0
        || outputSize <= 0
        || timeout.isNegative()
        || timeout.isZero()) {
      throw new IllegalArgumentException("a limit has to be positive");
    }
    this.documentSize = documentSize;
    this.documentValues = documentValues;
    this.depth = depth;
    this.aliasExpansion = aliasExpansion;
    this.steps = steps;
    this.outputSize = outputSize;
    this.timeout = timeout;
  }

  /** Returns the default limits. */
  public static Limits defaults() {
    return DEFAULTS;
  }

  /** Returns the bytes that one document or admission request may have; 16 MiB by default. */
  public int documentSize() {
    return documentSize;
  }

  /**
   * Returns how many keys and values one document or admission request may have; a million by
   * default. Each takes up to 100 bytes of heap, however short its text.
   */
  public int documentValues() {
    return documentValues;
  }

  /** Returns how deep lists, maps and expressions may nest; 200 by default. */
  public int depth() {
    return depth;
  }

  /** Returns how many values the YAML aliases of one document may stand for; 500,000 by default. */
  public int aliasExpansion() {
    return aliasExpansion;
  }

  /**
   * Returns how many steps one rule may take, each about one value visited; 20 million by default.
   */
  public long steps() {
    return steps;
  }

  /**
   * Returns about how many bytes of new values one rule may build; 32 MiB by default. What earlier
   * rules left in the decision counts too.
   */
  public long outputSize() {
    return outputSize;
  }

  /** Returns how long an evaluation with no deadline of its own may take; 30 seconds by default. */
  public Duration timeout() {
    return timeout;
  }

  /** Sets {@link #documentSize()}. */
  public Limits withDocumentSize(int documentSize) {
    return new Limits(
        documentSize, documentValues, depth, aliasExpansion, steps, outputSize, timeout);
  }

  /** Sets {@link #documentValues()}. */
  public Limits withDocumentValues(int documentValues) {
    return new Limits(
        documentSize, documentValues, depth, aliasExpansion, steps, outputSize, timeout);
  }

  /** Sets {@link #depth()}. */
  public Limits withDepth(int depth) {
    return new Limits(
        documentSize, documentValues, depth, aliasExpansion, steps, outputSize, timeout);
  }

  /** Sets {@link #aliasExpansion()}. */
  public Limits withAliasExpansion(int aliasExpansion) {
    return new Limits(
        documentSize, documentValues, depth, aliasExpansion, steps, outputSize, timeout);
  }

  /** Sets {@link #steps()}. */
  public Limits withSteps(long steps) {
    return new Limits(
        documentSize, documentValues, depth, aliasExpansion, steps, outputSize, timeout);
  }

  /** Sets {@link #outputSize()}. */
  public Limits withOutputSize(long outputSize) {
    return new Limits(
        documentSize, documentValues, depth, aliasExpansion, steps, outputSize, timeout);
  }

  /** Sets {@link #timeout()}. */
  public Limits withTimeout(Duration timeout) {
    return new Limits(
        documentSize, documentValues, depth, aliasExpansion, steps, outputSize, timeout);
  }
}
