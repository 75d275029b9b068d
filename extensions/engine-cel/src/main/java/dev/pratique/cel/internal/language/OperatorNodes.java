package dev.pratique.cel.internal.language;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.cel.internal.language.value.Arithmetic;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Containers;
import dev.pratique.cel.internal.language.value.EqualityAndOrder;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.internal.value.budget.Budget;
import java.util.HashSet;
import java.util.Set;

/** Nodes for the operators that policies use most, which spare them the search for an overload. */
final class OperatorNodes {
  private OperatorNodes() {}

  static PlanNode equal(PlanNode left, PlanNode right, boolean expected) {
    return right instanceof ConstantNode constant
        ? new EqualsConstant(left, constant.value, expected)
        : new Equals(left, right, expected);
  }

  static PlanNode order(String operator, PlanNode left, PlanNode right) {
    Order order = new Order(operator, left, right);
    return right instanceof ConstantNode constant
        ? new OrderedToConstant(order, constant.value)
        : order;
  }

  static PlanNode in(PlanNode element, PlanNode container) {
    if (container instanceof ConstantNode constant
        && constant.value instanceof ListValue list
        && list.stream().allMatch(String.class::isInstance)) {
      return new InStrings(element, new HashSet<>(list));
    }
    return new In(element, container);
  }

  /** A comparison of one operand with a constant. */
  abstract static class WithConstant extends PlanNode.Condition {
    final PlanNode operand;

    WithConstant(PlanNode operand) {
      this.operand = operand;
    }

    abstract boolean holdsFor(Object value, Budget budget);

    @Override
    final boolean test(Activation activation) {
      return holdsFor(operand.evaluate(activation), activation.budget);
    }
  }

  private static final class Equals extends PlanNode.Condition {
    private final PlanNode left;
    private final PlanNode right;
    private final boolean expected;

    Equals(PlanNode left, PlanNode right, boolean expected) {
      this.left = left;
      this.right = right;
      this.expected = expected;
    }

    @Override
    boolean test(Activation activation) {
      return EqualityAndOrder.equal(
              left.evaluate(activation), right.evaluate(activation), activation.budget)
          == expected;
    }
  }

  private static final class EqualsConstant extends WithConstant {
    private final Object right;
    private final boolean equalsOnlyItself;
    private final boolean expected;

    EqualsConstant(PlanNode left, Object right, boolean expected) {
      super(left);
      this.right = right;
      this.equalsOnlyItself =
          right instanceof String || right instanceof Boolean || right instanceof NullNode;
      this.expected = expected;
    }

    @Override
    boolean holdsFor(Object value, Budget budget) {
      return (equalsOnlyItself ? right.equals(value) : EqualityAndOrder.equal(value, right, budget))
          == expected;
    }
  }

  private static final class In extends PlanNode.Condition {
    private final PlanNode element;
    private final PlanNode container;

    In(PlanNode element, PlanNode container) {
      this.element = element;
      this.container = container;
    }

    @Override
    boolean test(Activation activation) {
      Object value = element.evaluate(activation);
      return Containers.contains(container.evaluate(activation), value, activation.budget);
    }
  }

  private static final class InStrings extends WithConstant {
    private final Set<Object> strings;

    InStrings(PlanNode element, Set<Object> strings) {
      super(element);
      this.strings = strings;
    }

    @Override
    boolean holdsFor(Object value, Budget budget) {
      return value instanceof String text && strings.contains(text);
    }
  }

  private static final class OrderedToConstant extends WithConstant {
    private final Order order;
    private final Object right;

    OrderedToConstant(Order order, Object right) {
      super(order.left);
      this.order = order;
      this.right = right;
    }

    @Override
    boolean holdsFor(Object value, Budget budget) {
      return order.holds(value, right, budget);
    }
  }

  /** {@code <}, {@code <=}, {@code >} and {@code >=}. */
  private static final class Order extends PlanNode.Condition {
    private final String operator;
    private final PlanNode left;
    private final PlanNode right;
    private final boolean whenLess;
    private final boolean whenEqual;

    Order(String operator, PlanNode left, PlanNode right) {
      this.operator = operator;
      this.left = left;
      this.right = right;
      this.whenLess = operator.contains("<");
      this.whenEqual = operator.contains("=");
    }

    @Override
    boolean test(Activation activation) {
      return holds(left.evaluate(activation), right.evaluate(activation), activation.budget);
    }

    boolean holds(Object first, Object second, Budget budget) {
      if (!EqualityAndOrder.isOrdered(first)) {
        throw CelException.noSuchOverload(operator);
      }
      budget.spend(Invoke.cost(first));
      int order = EqualityAndOrder.compare(first, second);
      return order == 0 ? whenEqual : (order < 0) == whenLess;
    }
  }

  /** The arithmetic operators other than addition. */
  static final class Calculate extends PlanNode {
    private final char operator;
    private final PlanNode left;
    private final PlanNode right;

    Calculate(char operator, PlanNode left, PlanNode right) {
      this.operator = operator;
      this.left = left;
      this.right = right;
    }

    @Override
    Object evaluate(Activation activation) {
      Object first = left.evaluate(activation);
      Object second = right.evaluate(activation);
      return switch (operator) {
        case '-' -> Arithmetic.subtract(first, second);
        case '*' -> Arithmetic.multiply(first, second);
        case '/' -> Arithmetic.divide(first, second);
        default -> Arithmetic.remainder(first, second);
      };
    }
  }

  static final class Negate extends PlanNode {
    private final PlanNode operand;

    Negate(PlanNode operand) {
      this.operand = operand;
    }

    @Override
    Object evaluate(Activation activation) {
      return Arithmetic.negate(operand.evaluate(activation));
    }
  }

  static final class Size extends PlanNode {
    private final PlanNode operand;

    Size(PlanNode operand) {
      this.operand = operand;
    }

    @Override
    Object evaluate(Activation activation) {
      return Containers.size(operand.evaluate(activation), activation.budget);
    }
  }
}
