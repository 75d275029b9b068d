package dev.pratique.cel.internal.policy.publish;

/** Writes pieces of CEL. */
final class CelSource {
  private CelSource() {}

  /** Returns an expression in parentheses, which a comment at its end does not swallow. */
  static String parenthesized(String expression) {
    return "(" + expression + (expression.contains("//") ? "\n)" : ")");
  }
}
