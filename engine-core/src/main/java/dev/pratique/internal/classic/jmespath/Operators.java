package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import org.jspecify.annotations.Nullable;

/** The nodes for operators. Only the right side of {@code &&} lets an unknown key through. */
final class Operators {
  private Operators() {}

  private abstract static class Binary extends Node {
    final Node left;
    final Node right;

    Binary(Node left, Node right) {
      super(left, right);
      this.left = left;
      this.right = right;
    }
  }

  static final class Pipe extends Binary {
    Pipe(Node left, Node right) {
      super(left, right);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      return right.value(left.value(current, search), search);
    }
  }

  static final class Or extends Binary {
    Or(Node left, Node right) {
      super(left, right);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode first = left.value(current, search);
      return Values.isTruthy(first) ? first : right.value(current, search);
    }
  }

  static final class And extends Binary {
    And(Node left, Node right) {
      super(left, right);
    }

    @Override
    @Nullable JsonNode evaluate(JsonNode current, Search search) {
      JsonNode first = left.value(current, search);
      return Values.isTruthy(first) ? right.evaluate(current, search) : first;
    }
  }

  static final class Not extends Node {
    private final Node operand;

    Not(Node operand) {
      super(operand);
      this.operand = operand;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      return BooleanNode.valueOf(!Values.isTruthy(operand.value(current, search)));
    }
  }

  static final class Comparison extends Binary {
    private final TokenType operator;

    Comparison(TokenType operator, Node left, Node right) {
      super(left, right);
      this.operator = operator;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode first = left.value(current, search);
      JsonNode second = right.value(current, search);
      if (operator == TokenType.EQUAL || operator == TokenType.NOT_EQUAL) {
        return BooleanNode.valueOf(
            Values.equal(first, second, search.budget()) == (operator == TokenType.EQUAL));
      }
      if (!first.isNumber() || !second.isNumber()) {
        return NullNode.getInstance();
      }
      double a = first.doubleValue();
      double b = second.doubleValue();
      return BooleanNode.valueOf(
          switch (operator) {
            case LESS -> a < b;
            case AT_MOST -> a <= b;
            case GREATER -> a > b;
            default -> a >= b;
          });
    }
  }
}
