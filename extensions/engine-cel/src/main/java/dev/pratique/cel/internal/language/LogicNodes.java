package dev.pratique.cel.internal.language;

import dev.pratique.cel.internal.language.value.CelException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The operators that do not evaluate all their operands. */
final class LogicNodes {
  private LogicNodes() {}

  /**
   * {@code &&} and {@code ||}: an operand that decides the result outweighs an error in another.
   */
  static final class Junction extends PlanNode.Condition {
    final PlanNode[] operands;
    final boolean decisive;

    Junction(PlanNode left, PlanNode right, boolean decisive) {
      List<PlanNode> flat = new ArrayList<>();
      for (PlanNode operand : List.of(left, right)) {
        if (operand instanceof Junction junction && junction.decisive == decisive) {
          Collections.addAll(flat, junction.operands);
        } else {
          flat.add(operand);
        }
      }
      this.operands = flat.toArray(new PlanNode[0]);
      this.decisive = decisive;
    }

    @Override
    boolean test(Activation activation) {
      CelException error = null;
      for (PlanNode operand : operands) {
        try {
          if (operand.test(activation) == decisive) {
            return decisive;
          }
        } catch (CelException e) {
          error = absorb(error, e, activation);
        }
      }
      if (error != null) {
        throw error;
      }
      return !decisive;
    }
  }

  /** Returns the earlier of two errors, and charges for the time that throwing one takes. */
  static CelException absorb(
      @Nullable CelException earlier, CelException error, Activation activation) {
    activation.budget.spend(20);
    return earlier == null ? error : earlier;
  }

  static final class Not extends PlanNode.Condition {
    final PlanNode operand;

    Not(PlanNode operand) {
      this.operand = operand;
    }

    @Override
    boolean test(Activation activation) {
      return !operand.test(activation);
    }
  }

  static final class Conditional extends PlanNode {
    final PlanNode condition;
    final PlanNode whenTrue;
    final PlanNode whenFalse;

    Conditional(PlanNode condition, PlanNode whenTrue, PlanNode whenFalse) {
      this.condition = condition;
      this.whenTrue = whenTrue;
      this.whenFalse = whenFalse;
    }

    @Override
    Object evaluate(Activation activation) {
      PlanNode branch = condition.test(activation) ? whenTrue : whenFalse;
      Object value = branch.evaluate(activation);
      if (isForeign && !branch.isForeign && value instanceof String text) {
        activation.origins().noteAuthored(text);
      }
      return value;
    }
  }

  /** {@code a.orValue(b)}. Policies rely on a receiver that is no optional standing for itself. */
  static final class OrValue extends PlanNode {
    final PlanNode optional;
    final PlanNode fallback;

    OrValue(PlanNode optional, PlanNode fallback) {
      this.optional = optional;
      this.fallback = fallback;
    }

    @Override
    Object evaluate(Activation activation) {
      Object value = optional.unwrap(activation);
      return value != null ? value : fallback.evaluate(activation);
    }
  }

  /**
   * Kyverno's {@code a.orValue(b)}, in which an error in {@code b} counts even if it is not needed.
   */
  static final class EagerOrValue extends PlanNode {
    final PlanNode optional;
    private final PlanNode fallback;

    EagerOrValue(PlanNode optional, PlanNode fallback) {
      this.optional = optional;
      this.fallback = fallback;
    }

    @Override
    Object evaluate(Activation activation) {
      Object value = optional.unwrap(activation);
      Object otherwise = fallback.evaluate(activation);
      return value != null ? value : otherwise;
    }
  }

  /** {@code a.or(b)}. */
  static final class Or extends PlanNode {
    final PlanNode optional;
    private final PlanNode fallback;

    Or(PlanNode optional, PlanNode fallback) {
      this.optional = optional;
      this.fallback = fallback;
    }

    @Override
    Object evaluate(Activation activation) {
      Object value = optional.evaluate(activation);
      return value instanceof Optional<?> wrapped && wrapped.isEmpty()
          ? fallback.evaluate(activation)
          : value;
    }
  }
}
