package dev.pratique.cel.internal.language;

/** A literal, or a part of an expression that was computed at compile time. */
final class ConstantNode extends PlanNode {
  final Object value;

  ConstantNode(Object value) {
    this.value = value;
  }

  @Override
  Object evaluate(Activation activation) {
    return value;
  }
}
