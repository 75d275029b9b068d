package dev.pratique.cel.internal.library.kyverno;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.cel.internal.function.Call;
import dev.pratique.cel.internal.value.CelException;
import dev.pratique.cel.internal.value.Values;
import dev.pratique.internal.budget.Budget;
import dev.pratique.internal.budget.EvaluationException;
import dev.pratique.internal.value.Json;
import dev.pratique.internal.value.JsonText;
import dev.pratique.internal.yaml.YamlManifests;
import java.util.function.Function;

/** Reads text into CEL values as Go's decoders do, for which every number is a double. */
final class Documents {
  private Documents() {}

  static Object json(Call call) {
    return read(call, text -> JsonText.parse(text, call.budget().limits()));
  }

  static Object yaml(Call call) {
    return read(call, text -> YamlManifests.parse(text, call.budget().limits()));
  }

  private static Object read(Call call, Function<String, JsonNode> reader) {
    call.budget().grow(4L * call.string(0).length());
    try {
      return Values.of(withDoubles(reader.apply(call.string(0)), call.budget()));
    } catch (EvaluationException e) {
      throw new CelException(e.getMessage());
    }
  }

  private static JsonNode withDoubles(JsonNode node, Budget budget) {
    budget.spend(1);
    if (node.isArray()) {
      ArrayNode array = Json.array();
      node.forEach(element -> array.add(withDoubles(element, budget)));
      return array;
    }
    if (node.isObject()) {
      ObjectNode object = Json.object();
      node.properties()
          .forEach(field -> object.set(field.getKey(), withDoubles(field.getValue(), budget)));
      return object;
    }
    return node.isNumber() ? DoubleNode.valueOf(node.doubleValue()) : node;
  }
}
