package dev.pratique;

/** The outcome of a rule that matched. A rule that did not match has no result. */
public enum Status {
  /** The resource complies, or the mutation or generation took place. */
  PASS,
  /** The resource violates the rule. */
  FAIL,
  /** The rule found something that never denies. */
  WARN,
  /** The rule could not be evaluated. */
  ERROR,
  /** A precondition, an anchor or an exception made the rule not apply. */
  SKIP
}
