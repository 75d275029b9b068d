package dev.pratique.cel.internal.language;

/** A literal, or a part of an expression that was computed at compile time. */
final class Constant extends Node {
  final Object value;

  Constant(Object value) {
    this.value = value;
  }

  @Override
  Object evaluate(Activation activation) {
    return value;
  }
}
