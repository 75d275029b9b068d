package dev.pratique.internal.classic.jmespath;

/** A path names a key that its object does not have. */
public final class UnknownKeyException extends ExpressionException {
  private static final long serialVersionUID = 1L;

  UnknownKeyException(String key) {
    super("Unknown key \"" + key + "\" in path");
  }
}
