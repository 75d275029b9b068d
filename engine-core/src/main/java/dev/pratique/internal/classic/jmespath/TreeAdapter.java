package dev.pratique.internal.classic.jmespath;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import io.burt.jmespath.Adapter;
import io.burt.jmespath.JmesPathType;
import io.burt.jmespath.function.Function;
import io.burt.jmespath.function.FunctionRegistry;
import io.burt.jmespath.node.NodeFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Lets jmespath-java's functions work on Jackson trees. Its own Jackson adapter builds an {@code
 * ObjectMapper}, and knows neither the budget nor Kyverno's errors.
 */
record TreeAdapter(Search search) implements Adapter<JsonNode> {
  @Override
  public JsonNode parseString(String json) {
    return Literals.json(json, search.budget().limits());
  }

  @Override
  public List<JsonNode> toList(JsonNode container) {
    List<JsonNode> values = new ArrayList<>(container.size());
    container.forEach(values::add);
    return values;
  }

  @Override
  public String toString(JsonNode value) {
    return value.isTextual() ? value.textValue() : Values.json(value, search.budget());
  }

  @Override
  public Number toNumber(JsonNode value) {
    return value.numberValue();
  }

  @Override
  public boolean isTruthy(JsonNode value) {
    return Values.isTruthy(value);
  }

  @Override
  public JmesPathType typeOf(JsonNode value) {
    return switch (value.getNodeType()) {
      case ARRAY -> JmesPathType.ARRAY;
      case OBJECT -> JmesPathType.OBJECT;
      case NUMBER -> JmesPathType.NUMBER;
      case BOOLEAN -> JmesPathType.BOOLEAN;
      case STRING -> JmesPathType.STRING;
      default -> JmesPathType.NULL;
    };
  }

  @Override
  public int compare(JsonNode left, JsonNode right) {
    if (left.isNumber() && right.isNumber()) {
      return Double.compare(left.doubleValue(), right.doubleValue());
    }
    if (left.isTextual() && right.isTextual()) {
      search
          .budget()
          .spend(1 + Math.min(left.textValue().length(), right.textValue().length()) / 16);
      return GoText.compare(left.textValue(), right.textValue());
    }
    return Values.equal(left, right, search.budget()) ? 0 : -1;
  }

  @Override
  @SuppressWarnings("deprecation")
  public JsonNode getProperty(JsonNode object, String name) {
    return requireNonNullElse(object.get(name), NullNode.getInstance());
  }

  @Override
  public JsonNode getProperty(JsonNode object, JsonNode name) {
    return requireNonNullElse(object.get(name.textValue()), NullNode.getInstance());
  }

  @Override
  public Collection<JsonNode> getPropertyNames(JsonNode object) {
    List<JsonNode> names = new ArrayList<>(object.size());
    object.fieldNames().forEachRemaining(name -> names.add(TextNode.valueOf(name)));
    return names;
  }

  @Override
  public JsonNode createNull() {
    return NullNode.getInstance();
  }

  @Override
  public JsonNode createArray(Collection<JsonNode> elements) {
    search.budget().grow(8L * elements.size());
    return Json.array().addAll(elements);
  }

  @Override
  public JsonNode createString(String text) {
    search.budget().grow(text.length());
    return TextNode.valueOf(text);
  }

  @Override
  public JsonNode createBoolean(boolean value) {
    return BooleanNode.valueOf(value);
  }

  @Override
  public JsonNode createObject(Map<JsonNode, JsonNode> fields) {
    search.budget().grow(32L * fields.size());
    ObjectNode object = Json.object();
    fields.forEach((name, value) -> object.set(name.textValue(), value));
    return object;
  }

  @Override
  public JsonNode createNumber(double value) {
    return Numbers.node(value);
  }

  @Override
  public JsonNode createNumber(long value) {
    return Json.number(value);
  }

  /** The signature has been checked by now, so this is about the keys of a sort. */
  @Override
  public JsonNode handleArgumentTypeError(Function function, String expected, String actual) {
    boolean isFirst = expected.contains(" or ");
    if (function.name().equals("sort_by")) {
      throw new ExpressionException(
          isFirst ? "invalid type, must be number of string" : "error in sort_by comparison");
    }
    throw new ExpressionException(
        "invalid type, must be " + (isFirst ? "number of string" : expected));
  }

  @Override
  public FunctionRegistry functionRegistry() {
    return FunctionRegistry.defaultRegistry();
  }

  @Override
  public NodeFactory<JsonNode> nodeFactory() {
    throw new UnsupportedOperationException("expressions are compiled by ExpressionCompiler");
  }

  @Override
  public io.burt.jmespath.Expression<JsonNode> compile(String text) {
    Expression expression = new ExpressionCompiler(search.environment().settings()).compile(text);
    return input -> expression.search(input, search.environment());
  }
}
