package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes for operators. Only the last operand of {@code &&} lets an unknown key through. */
final class OperatorNodes {
  private OperatorNodes() {}

  private abstract static class Series extends ExpressionNode {
    final ExpressionNode[] operands;

    Series(List<ExpressionNode> operands) {
      super(operands);
      this.operands = operands.toArray(new ExpressionNode[0]);
    }
  }

  static final class Pipe extends Series {
    Pipe(List<ExpressionNode> stages) {
      super(stages);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode value = current;
      for (ExpressionNode stage : operands) {
        value = stage.value(value, search);
      }
      return value;
    }
  }

  static final class Or extends Series {
    Or(List<ExpressionNode> operands) {
      super(operands);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      int last = operands.length - 1;
      for (int i = 0; i < last; i++) {
        JsonNode value = operands[i].value(current, search);
        if (Values.isTruthy(value)) {
          return value;
        }
      }
      return operands[last].value(current, search);
    }
  }

  static final class And extends Series {
    And(List<ExpressionNode> operands) {
      super(operands);
    }

    @Override
    @Nullable JsonNode evaluate(JsonNode current, Search search) {
      int last = operands.length - 1;
      for (int i = 0; i < last; i++) {
        JsonNode value = operands[i].value(current, search);
        if (!Values.isTruthy(value)) {
          return value;
        }
      }
      return operands[last].evaluate(current, search);
    }
  }

  static final class Not extends ExpressionNode {
    private final ExpressionNode operand;

    Not(ExpressionNode operand) {
      super(operand);
      this.operand = operand;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      return BooleanNode.valueOf(!Values.isTruthy(operand.value(current, search)));
    }
  }

  static final class Comparison extends ExpressionNode {
    private final JmesPath.Relation relation;
    private final ExpressionNode left;
    private final ExpressionNode right;

    Comparison(JmesPath.Relation relation, ExpressionNode left, ExpressionNode right) {
      super(left, right);
      this.relation = relation;
      this.left = left;
      this.right = right;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode first = left.value(current, search);
      JsonNode second = right.value(current, search);
      if (relation == JmesPath.Relation.EQUAL || relation == JmesPath.Relation.NOT_EQUAL) {
        return BooleanNode.valueOf(
            Values.equal(first, second, search.budget()) == (relation == JmesPath.Relation.EQUAL));
      }
      if (!first.isNumber() || !second.isNumber()) {
        return NullNode.getInstance();
      }
      double a = first.doubleValue();
      double b = second.doubleValue();
      return BooleanNode.valueOf(
          switch (relation) {
            case LESS -> a < b;
            case AT_MOST -> a <= b;
            case GREATER -> a > b;
            default -> a >= b;
          });
    }
  }
}
