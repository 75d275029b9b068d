package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import io.burt.jmespath.function.Function;
import io.burt.jmespath.function.FunctionArgument;
import java.util.ArrayList;
import java.util.List;

/** A call of a function: one of jmespath-java's, of Kyverno's or of the host's. */
final class Call extends Node {
  private final Signature signature;
  private final Function function;
  private final List<Node> arguments;

  Call(Signature signature, Function function, List<Node> arguments) {
    super(arguments);
    this.signature = signature;
    this.function = function;
    this.arguments = List.copyOf(arguments);
  }

  @Override
  JsonNode evaluate(JsonNode current, Search search) {
    List<FunctionArgument<JsonNode>> values = new ArrayList<>(arguments.size());
    for (int i = 0; i < arguments.size(); i++) {
      Node argument = arguments.get(i);
      if (argument instanceof Reference reference) {
        values.add(FunctionArgument.of(reference.in(search)));
      } else {
        JsonNode value = argument.value(current, search);
        // No function but the few that charge for more does worse than one pass over an argument.
        search.budget().spend(value.isTextual() ? value.textValue().length() / 16 : value.size());
        values.add(FunctionArgument.of(value));
      }
    }
    signature.require(values, search.budget());
    return function.call(new TreeAdapter(search), values);
  }

  /** {@code &expression}, which only means something as an argument. */
  static final class Reference extends Node {
    private final Node target;

    Reference(Node target) {
      super(target);
      this.target = target;
    }

    io.burt.jmespath.Expression<JsonNode> in(Search search) {
      return input -> {
        search.budget().spend(target.size);
        return target.value(input, search);
      };
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      return Json.object();
    }
  }

  /** A call that cannot succeed. As in Kyverno, it does no harm until it is reached. */
  static final class Flawed extends Node {
    private final String message;
    private final List<Node> arguments;

    Flawed(String message, List<Node> arguments) {
      super(arguments);
      this.message = message;
      this.arguments = List.copyOf(arguments);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      arguments.forEach(argument -> argument.value(current, search));
      throw new ExpressionException(message);
    }
  }
}
