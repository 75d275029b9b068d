package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of an expression. Immutable.
 *
 * <p>In Kyverno's dialect a path through a key that is not there is an error, which most operators
 * turn into JSON null. That is the common case, so it travels as a Java null and becomes an
 * exception only if it reaches the top.
 */
abstract class ExpressionNode {

  /** The number of nodes, which is charged each time a loop or a search runs this one. */
  final int size;

  ExpressionNode(ExpressionNode... children) {
    this(List.of(children));
  }

  ExpressionNode(List<ExpressionNode> children) {
    int total = 1;
    for (ExpressionNode child : children) {
      total += child.size;
    }
    this.size = total;
  }

  ExpressionNode(int size) {
    this.size = size;
  }

  /** Returns the result, or null for an unknown key. */
  abstract @Nullable JsonNode evaluate(JsonNode current, Search search);

  /** Returns the result, with JSON null for an unknown key. */
  final JsonNode value(JsonNode current, Search search) {
    JsonNode result = evaluate(current, search);
    return result == null ? NullNode.getInstance() : result;
  }
}
