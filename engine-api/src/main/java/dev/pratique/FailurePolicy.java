package dev.pratique;

/** What an {@link Status#ERROR} does to a request. */
public enum FailurePolicy {
  /** The request is denied, unless the rule only audits. */
  FAIL,
  /** The request goes on, with a warning. */
  IGNORE
}
