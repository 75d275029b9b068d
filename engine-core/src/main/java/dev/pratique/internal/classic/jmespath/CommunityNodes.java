package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import dev.pratique.internal.value.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes that only a {@link CommunityExpression} has. */
final class CommunityNodes {
  private CommunityNodes() {}

  /** The variables in sight. The empty name is {@code $}, the input. */
  interface Variables {
    Variables NONE = name -> null;

    @Nullable JsonNode find(String name);
  }

  static final class Variable extends ExpressionNode {
    private final String name;

    Variable(String name) {
      this.name = name;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode value = search.variables().find(name);
      if (value == null) {
        throw new ExpressionException("variable not defined: $" + name);
      }
      return value;
    }
  }

  static final class Let extends ExpressionNode {
    private final List<String> names;
    private final List<ExpressionNode> values;
    private final ExpressionNode body;

    Let(List<String> names, List<ExpressionNode> values, ExpressionNode body) {
      super(ImmutableList.<ExpressionNode>builder().addAll(values).add(body).build());
      this.names = List.copyOf(names);
      this.values = List.copyOf(values);
      this.body = body;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      Variables outer = search.variables();
      Map<String, JsonNode> bound = new HashMap<>();
      for (int i = 0; i < names.size(); i++) {
        bound.put(names.get(i), values.get(i).value(current, search));
      }
      search.setVariables(name -> bound.containsKey(name) ? bound.get(name) : outer.find(name));
      try {
        return body.value(current, search);
      } finally {
        search.setVariables(outer);
      }
    }
  }

  /** Gives null unless both sides are numbers. */
  static final class Arithmetic extends ExpressionNode {
    private final String operator;
    private final ExpressionNode left;
    private final ExpressionNode right;

    Arithmetic(String operator, ExpressionNode left, ExpressionNode right) {
      super(left, right);
      this.operator = operator;
      this.left = left;
      this.right = right;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode first = left.value(current, search);
      JsonNode second = right.value(current, search);
      if (!first.isNumber() || !second.isNumber()) {
        return NullNode.getInstance();
      }
      double a = first.doubleValue();
      double b = second.doubleValue();
      return Numbers.node(
          switch (operator) {
            case "+" -> a + b;
            case "-" -> a - b;
            case "*" -> a * b;
            case "/" -> a / b;
            case "%" -> a % b;
            default -> Math.floor(a / b);
          });
    }
  }

  /** A slice of a list, which starts a projection, or of a text. */
  static final class Slice extends ExpressionNode {
    private final ExpressionNode source;
    private final ExpressionNode slice;
    private final ExpressionNode rest;
    private final ExpressionNode ofList;

    Slice(ExpressionNode source, ExpressionNode slice, ExpressionNode rest) {
      super(source, slice, rest);
      this.source = source;
      this.slice = slice;
      this.rest = rest;
      this.ofList = new Projection.OfList(slice, rest);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode value = source.value(current, search);
      if (!value.isTextual()) {
        return ofList.value(value, search);
      }
      search.budget().spend(value.textValue().length());
      ArrayNode codePoints = Json.array();
      value.textValue().codePoints().forEach(codePoints::add);
      StringBuilder text = new StringBuilder();
      slice.value(codePoints, search).forEach(kept -> text.appendCodePoint(kept.intValue()));
      return rest.value(TextNode.valueOf(text.toString()), search);
    }
  }
}
