package dev.pratique.cel.internal.library.kyverno;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.document.yaml.YamlManifests;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.internal.value.x509.X509Decoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads text into CEL values as Go's decoders do, for which every number is a double. */
final class DocumentFunctions {
  private DocumentFunctions() {}

  static Object json(Call call) {
    return read(call, text -> JsonText.parse(text, call.budget().limits()));
  }

  static Object yaml(Call call) {
    return read(call, text -> YamlManifests.parse(text, call.budget().limits()));
  }

  static Object x509(Call call) {
    return read(call, X509Decoder::decode);
  }

  private static Object read(Call call, Function<String, JsonNode> reader) {
    call.budget().grow(4L * call.string(0).length());
    try {
      JsonNode tree = Growth.chargeParsed(reader.apply(call.string(0)), call.budget());
      return withDoubles(tree, call.budget());
    } catch (EvaluationException e) {
      throw new CelException(e.getMessage());
    }
  }

  // Not a view of the JSON, so that a whole number is written as one again.
  private static Object withDoubles(JsonNode node, Budget budget) {
    budget.spend(1);
    if (node.isArray()) {
      List<Object> elements = new ArrayList<>();
      node.forEach(element -> elements.add(withDoubles(element, budget)));
      return ListValue.copyOf(elements);
    }
    if (node.isObject()) {
      Map<String, Object> fields = new LinkedHashMap<>();
      node.properties()
          .forEach(field -> fields.put(field.getKey(), withDoubles(field.getValue(), budget)));
      return MapValue.wrap(fields);
    }
    return node.isNumber() ? (Object) node.doubleValue() : Values.of(node);
  }
}
