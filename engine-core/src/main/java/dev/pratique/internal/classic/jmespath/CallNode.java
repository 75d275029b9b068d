package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import io.burt.jmespath.function.Function;
import io.burt.jmespath.function.FunctionArgument;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A call of a function: one of jmespath-java's, of Kyverno's or of the host's. */
final class CallNode extends ExpressionNode {
  /** Charging these for a whole list would make a loop that calls them quadratic in its steps. */
  private static final Set<String> OF_CONSTANT_TIME =
      Set.of("length", "lookup", "not_null", "to_array", "type");

  /** What a new list or map takes even if it is empty; the functions charge for its elements. */
  private static final int BYTES_PER_CONTAINER = 96;

  private final boolean readsElements;
  private final Signature signature;
  private final Function function;
  private final List<ExpressionNode> arguments;

  CallNode(Signature signature, Function function, List<ExpressionNode> arguments) {
    super(arguments);
    this.signature = signature;
    this.function = function;
    this.readsElements = !OF_CONSTANT_TIME.contains(function.name());
    this.arguments = List.copyOf(arguments);
  }

  @Override
  JsonNode evaluate(JsonNode current, Search search) {
    List<FunctionArgument<JsonNode>> values = new ArrayList<>(arguments.size());
    for (int i = 0; i < arguments.size(); i++) {
      ExpressionNode argument = arguments.get(i);
      if (argument instanceof Reference reference) {
        values.add(FunctionArgument.of(reference.in(search)));
      } else {
        JsonNode value = argument.value(current, search);
        // No function but the few that charge for more does worse than one pass over an argument.
        search.budget().spend(costOfOnePass(value));
        values.add(FunctionArgument.of(value));
      }
    }
    signature.require(values, search.budget());
    JsonNode result = function.call(new TreeAdapter(search), values);
    if (result.isContainerNode() && !function.name().equals("lookup")) {
      search.budget().grow(BYTES_PER_CONTAINER);
    }
    return result;
  }

  private int costOfOnePass(JsonNode argument) {
    if (argument.isTextual()) {
      return argument.textValue().length() / Values.CHARACTERS_PER_STEP;
    }
    return readsElements ? argument.size() : 1;
  }

  /** {@code &expression}, which only means something as an argument. */
  static final class Reference extends ExpressionNode {
    private final ExpressionNode target;

    Reference(ExpressionNode target) {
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
  static final class Flawed extends ExpressionNode {
    private final String message;
    private final List<ExpressionNode> arguments;

    Flawed(String message, List<ExpressionNode> arguments) {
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
