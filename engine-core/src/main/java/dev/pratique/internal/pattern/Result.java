package dev.pratique.internal.pattern;

/** How a value fares against one node of a pattern. */
enum Result {
  PASS,
  FAIL,
  /** A conditional anchor is not met. */
  SKIP,
  /** A global anchor is not met. */
  GLOBAL_SKIP;

  boolean isSkip() {
    return this == SKIP || this == GLOBAL_SKIP;
  }

  /** Returns the skip that stands for this result and a later skip. */
  Result and(Result skip) {
    return this == GLOBAL_SKIP ? this : skip;
  }
}
