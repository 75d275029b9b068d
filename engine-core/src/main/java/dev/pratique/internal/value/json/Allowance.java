package dev.pratique.internal.value.json;

import dev.pratique.Limits;

/** Holds the reading of one document to the limits. Not thread-safe. */
public final class Allowance {
  /** Makes what is thrown when a limit is passed. */
  @FunctionalInterface
  public interface Excess {
    /** Takes what the document does, such as "has more than 5 bytes", and the limit's name. */
    RuntimeException of(String predicate, String limit);
  }

  private final Limits limits;
  private final Excess excess;
  private int values;

  public Allowance(Limits limits, Excess excess) {
    this.limits = limits;
    this.excess = excess;
  }

  Limits limits() {
    return limits;
  }

  public void checkSize(long bytes) {
    if (bytes > limits.documentSize()) {
      throw excess.of("has more than " + limits.documentSize() + " bytes", "documentSize");
    }
  }

  /** Counts one key or value. */
  public void countValue() {
    if (++values > limits.documentValues()) {
      throw excess.of(
          "has more than " + limits.documentValues() + " keys and values", "documentValues");
    }
  }

  public void checkDepth(int depth) {
    if (depth > limits.depth()) {
      throw excess.of("nests deeper than " + limits.depth() + " levels", "depth");
    }
  }
}
