package dev.pratique.cel.internal.language;

import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Containers;
import dev.pratique.cel.internal.language.value.EqualityAndOrder;
import dev.pratique.cel.internal.language.value.Values;
import java.util.Optional;

/** {@code a[b]} and {@code a[?b]}. */
final class Index extends PlanNode {
  final PlanNode container;
  final PlanNode key;
  private final boolean optional;

  Index(PlanNode container, PlanNode key, boolean optional) {
    this.container = container;
    this.key = key;
    this.optional = optional;
  }

  @Override
  Object evaluate(Activation activation) {
    Object value = container.evaluate(activation);
    if (value instanceof Optional<?> wrapped) {
      return wrapped.isEmpty()
          ? wrapped
          : Optional.ofNullable(Containers.find(wrapped.get(), key(activation)));
    }
    return optional
        ? Optional.ofNullable(Containers.find(value, key(activation)))
        : Containers.get(value, key(activation));
  }

  private Object key(Activation activation) {
    Object value = key.evaluate(activation);
    if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
      throw new CelException("invalid qualifier type: " + Values.goTypeName(value));
    }
    EqualityAndOrder.chargeLookup(value, activation.budget);
    return value;
  }
}
