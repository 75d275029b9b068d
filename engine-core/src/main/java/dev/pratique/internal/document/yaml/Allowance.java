package dev.pratique.internal.document.yaml;

import dev.pratique.Limits;

/** Holds the reading of one document to the limits. */
final class Allowance {
  private final Limits limits;
  private final int mostValues;
  private int values;

  Allowance(Limits limits) {
    this.limits = limits;
    this.mostValues = limits.documentValues();
  }

  static Refusal tooLarge(Limits limits) {
    return Refusal.limit(
        "the document has more than " + limits.documentSize() + " bytes", "documentSize");
  }

  void countValue() {
    if (++values > mostValues) {
      throw Refusal.limit(
          "the document has more than " + mostValues + " keys and values", "documentValues");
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
