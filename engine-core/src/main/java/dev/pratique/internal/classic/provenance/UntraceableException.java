package dev.pratique.internal.classic.provenance;

/** An expression cannot be followed, so it may have read anything. */
final class UntraceableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UntraceableException() {
    super(null, null, false, false);
  }
}
