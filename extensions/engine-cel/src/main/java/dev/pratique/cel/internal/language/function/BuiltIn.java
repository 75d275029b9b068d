package dev.pratique.cel.internal.language.function;

/** Stands in for the implementation of what the planner has nodes of its own for. */
public enum BuiltIn implements Implementation {
  OPERATOR,
  /** An {@code orValue} that evaluates its argument even if it is not needed. */
  EAGER_OR_VALUE;

  @Override
  public Object apply(Call call) {
    throw new IllegalStateException("an operator was planned as a function");
  }
}
