package dev.pratique.internal.yaml;

import dev.pratique.Limits;

/** Holds the reading of one document to the limits. */
final class Allowance {
  // A value takes some 100 bytes as a tree, and over 20 as text in any real document. Without this
  // share, `[{},{},...]` within the size limit would still fill the heap.
  private static final int BYTES_PER_VALUE = 16;
  private static final int LEAST_VALUES = 100_000;

  private final Limits limits;
  private final int mostValues;
  private int values;

  Allowance(Limits limits) {
    this.limits = limits;
    this.mostValues = Math.max(LEAST_VALUES, limits.documentSize() / BYTES_PER_VALUE);
  }

  static Refusal tooLarge(Limits limits) {
    return Refusal.limit(
        "the document has more than " + limits.documentSize() + " bytes", "documentSize");
  }

  void countValue() {
    if (++values > mostValues) {
      throw Refusal.limit("the document has more than " + mostValues + " values", "documentSize");
    }
  }

  void checkDepth(int depth) {
    if (depth > limits.depth()) {
      throw Refusal.limit("the document nests deeper than " + limits.depth() + " levels", "depth");
    }
  }

  /** Checks what all aliases so far stand for. */
  void checkAliases(long aliasedValues, long aliasedCharacters) {
    if (aliasedValues > limits.aliasExpansion()) {
      throw Refusal.limit(
          "the aliases stand for more than " + limits.aliasExpansion() + " values",
          "aliasExpansion");
    }
    if (aliasedCharacters > limits.documentSize()) {
      throw Refusal.limit(
          "the aliases stand for more than " + limits.documentSize() + " bytes", "documentSize");
    }
  }
}
