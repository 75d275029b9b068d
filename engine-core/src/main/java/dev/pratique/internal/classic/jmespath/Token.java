package dev.pratique.internal.classic.jmespath;

/** A token, with its text unquoted. */
record Token(TokenType type, String text, int offset, int firstHole) {
  boolean hasHoles() {
    return text.indexOf(Expression.HOLE) >= 0;
  }
}
