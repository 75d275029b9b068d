package dev.pratique;

/** What a {@link Status#FAIL} does to a request. */
public enum Action {
  /** The request is denied. */
  ENFORCE,
  /** The request is admitted with a warning. */
  WARN,
  /** The request is admitted, and the failure is only reported. */
  AUDIT
}
