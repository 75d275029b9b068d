package dev.pratique.internal.classic.jmespath;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.JmesPathFunction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds functions by name. Each is made for the call that needs it, so an engine loads none that
 * its policies do not use, and a call can keep its own compiled pattern.
 */
final class Functions {
  private final Map<String, JmesPathFunction> host = new HashMap<>();

  Functions(List<JmesPathFunction> hostFunctions) {
    hostFunctions.forEach(function -> host.put(function.name(), function));
  }

  ExpressionNode call(
      JmesPath.FunctionCall call,
      List<ExpressionNode> arguments,
      Consumer<InvalidExpressionException> flaws) {
    String name = call.name();
    JmesPathFunction own = host.get(name);
    if (own != null && own.arity() != arguments.size()) {
      throw new InvalidExpressionException(
          "incorrect number of args: " + name + " takes " + own.arity(), call.offset());
    }
    Definition definition =
        own != null
            ? Definition.of(name, Signature.ofAny(own.arity()), given -> callHost(own, given))
            : builtIn(name);
    if (definition != null && !definition.signature().arityViolated(arguments.size())) {
      return new CallNode(definition.signature(), definition.function(), arguments);
    }
    String flaw =
        definition == null
            ? "unknown function: " + name
            : definition.signature().maxArity() == Integer.MAX_VALUE
                ? "Invalid arity."
                : "incorrect number of args";
    flaws.accept(new InvalidExpressionException(flaw, call.offset()));
    return new CallNode.Flawed(flaw, arguments);
  }

  private static @Nullable Definition builtIn(String name) {
    if (name.startsWith("time_")) {
      return TimeFunctions.find(name);
    }
    Definition found = StandardFunctions.find(name);
    found = found != null ? found : TextFunctions.find(name);
    found = found != null ? found : CollectionFunctions.find(name);
    found = found != null ? found : ArithmeticFunctions.find(name);
    found = found != null ? found : RegexFunctions.find(name);
    return found != null ? found : EncodingFunctions.find(name);
  }

  private static JsonNode callHost(JmesPathFunction function, Arguments arguments) {
    List<JsonNode> values = new ArrayList<>();
    for (int i = 0; i < function.arity(); i++) {
      Values.checkSize(arguments.get(i), arguments.budget());
      values.add(arguments.get(i));
    }
    JsonNode result;
    try {
      result = function.apply(Collections.unmodifiableList(values));
    } catch (RuntimeException e) {
      // No ExpressionException, which a projection would turn into null.
      throw new EvaluationException(
          arguments.error(requireNonNullElse(e.getMessage(), e.toString())).getMessage());
    }
    return Json.isAbsent(result) ? NullNode.getInstance() : result;
  }
}
