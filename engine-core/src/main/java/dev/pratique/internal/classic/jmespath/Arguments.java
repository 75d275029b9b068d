package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.Budget;
import io.burt.jmespath.function.FunctionArgument;
import java.util.List;

/** The arguments of a call, whose types fit the function's signature. */
record Arguments(String function, List<FunctionArgument<JsonNode>> values, Search search) {
  JsonNode get(int index) {
    return values.get(index).value();
  }

  String text(int index) {
    return get(index).textValue();
  }

  double number(int index) {
    return get(index).doubleValue();
  }

  Environment environment() {
    return search.environment();
  }

  Budget budget() {
    return search.budget();
  }

  /** Returns a text result, charged to the budget. */
  JsonNode result(String text) {
    budget().grow(text.length());
    return TextNode.valueOf(text);
  }

  ExpressionException error(String message) {
    return new ExpressionException("JMESPath function '" + function + "': " + message);
  }

  ExpressionException wrongType(int position, String type) {
    return error("argument #" + position + " is not of type " + type);
  }
}
