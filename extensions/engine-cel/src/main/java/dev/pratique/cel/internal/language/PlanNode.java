package dev.pratique.cel.internal.language;

import dev.pratique.cel.internal.language.value.CelException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A planned expression. {@link #test} and {@link #unwrap} are shortcuts for {@link #evaluate}. */
abstract class PlanNode {
  /**
   * Whether the value may hold text that the policy's author did not choose, such as the request's.
   * The planner sets it once, before the program is published.
   */
  boolean isForeign;

  /** The nodes that the value is made from, for {@link Blame}. The planner sets it once, too. */
  List<PlanNode> sources = List.of();

  abstract Object evaluate(Activation activation);

  /** Evaluates a condition. */
  boolean test(Activation activation) {
    if (evaluate(activation) instanceof Boolean result) {
      return result;
    }
    throw CelException.noSuchOverload();
  }

  /** Returns what an optional result holds or null for none, and any other result as it is. */
  @Nullable Object unwrap(Activation activation) {
    Object value = evaluate(activation);
    return value instanceof Optional<?> optional ? optional.orElse(null) : value;
  }

  /** A node that always gives a bool. */
  abstract static class Condition extends PlanNode {
    @Override
    final Object evaluate(Activation activation) {
      return test(activation);
    }

    @Override
    abstract boolean test(Activation activation);
  }
}
