package dev.pratique.internal.classic.validate.pattern;

/** How a value fares against one node of a pattern. */
enum Result {
  PASS,
  FAIL,
  /** A condition is not met. Further up, this gives way to any sibling that applies. */
  SKIP,
  /** A global anchor is not met, and no list or anchor lies between it and this node. */
  GLOBAL_SKIP;

  boolean isSkip() {
    return this == SKIP || this == GLOBAL_SKIP;
  }
}
