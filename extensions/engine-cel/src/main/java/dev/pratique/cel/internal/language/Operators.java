package dev.pratique.cel.internal.language;

import dev.pratique.cel.internal.language.value.Access;
import dev.pratique.cel.internal.language.value.Arithmetic;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Comparison;
import dev.pratique.cel.internal.language.value.ListValue;
import java.util.HashSet;
import java.util.Set;

/** Nodes for the operators that policies use most, which spare them the search for an overload. */
final class Operators {
  private Operators() {}

  static Node equal(Node left, Node right, boolean expected) {
    return right instanceof Constant constant
            && (constant.value instanceof String || constant.value instanceof Boolean)
        ? new EqualsConstant(left, constant.value, expected)
        : new Equals(left, right, expected);
  }

  static Node in(Node element, Node container) {
    if (container instanceof Constant constant
        && constant.value instanceof ListValue list
        && list.stream().allMatch(String.class::isInstance)) {
      return new InStrings(element, new HashSet<>(list));
    }
    return new In(element, container);
  }

  private static final class Equals extends Node.Condition {
    private final Node left;
    private final Node right;
    private final boolean expected;

    Equals(Node left, Node right, boolean expected) {
      this.left = left;
      this.right = right;
      this.expected = expected;
    }

    @Override
    boolean test(Activation activation) {
      return Comparison.equal(
              left.evaluate(activation), right.evaluate(activation), activation.budget)
          == expected;
    }
  }

  private static final class EqualsConstant extends Node.Condition {
    private final Node left;
    private final Object right;
    private final boolean expected;

    EqualsConstant(Node left, Object right, boolean expected) {
      this.left = left;
      this.right = right;
      this.expected = expected;
    }

    @Override
    boolean test(Activation activation) {
      return right.equals(left.evaluate(activation)) == expected;
    }
  }

  private static final class In extends Node.Condition {
    private final Node element;
    private final Node container;

    In(Node element, Node container) {
      this.element = element;
      this.container = container;
    }

    @Override
    boolean test(Activation activation) {
      Object value = element.evaluate(activation);
      return Access.contains(container.evaluate(activation), value, activation.budget);
    }
  }

  private static final class InStrings extends Node.Condition {
    private final Node element;
    private final Set<Object> strings;

    InStrings(Node element, Set<Object> strings) {
      this.element = element;
      this.strings = strings;
    }

    @Override
    boolean test(Activation activation) {
      return element.evaluate(activation) instanceof String text && strings.contains(text);
    }
  }

  /** {@code <}, {@code <=}, {@code >} and {@code >=}. */
  static final class Order extends Node.Condition {
    private final String operator;
    private final Node left;
    private final Node right;
    private final boolean whenLess;
    private final boolean whenEqual;

    Order(String operator, Node left, Node right) {
      this.operator = operator;
      this.left = left;
      this.right = right;
      this.whenLess = operator.contains("<");
      this.whenEqual = operator.contains("=");
    }

    @Override
    boolean test(Activation activation) {
      Object first = left.evaluate(activation);
      Object second = right.evaluate(activation);
      if (!Comparison.isOrdered(first)) {
        throw CelException.noSuchOverload(operator);
      }
      activation.budget.spend(Invoke.cost(first));
      int order = Comparison.compare(first, second);
      return order == 0 ? whenEqual : (order < 0) == whenLess;
    }
  }

  static final class Add extends Node {
    private final Node left;
    private final Node right;

    Add(Node left, Node right) {
      this.left = left;
      this.right = right;
    }

    @Override
    Object evaluate(Activation activation) {
      return Arithmetic.add(
          left.evaluate(activation), right.evaluate(activation), activation.budget);
    }
  }

  /** The arithmetic operators other than addition. */
  static final class Calculate extends Node {
    private final char operator;
    private final Node left;
    private final Node right;

    Calculate(char operator, Node left, Node right) {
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

  static final class Negate extends Node {
    private final Node operand;

    Negate(Node operand) {
      this.operand = operand;
    }

    @Override
    Object evaluate(Activation activation) {
      return Arithmetic.negate(operand.evaluate(activation));
    }
  }

  static final class Size extends Node {
    private final Node operand;

    Size(Node operand) {
      this.operand = operand;
    }

    @Override
    Object evaluate(Activation activation) {
      return Access.size(operand.evaluate(activation), activation.budget);
    }
  }
}
