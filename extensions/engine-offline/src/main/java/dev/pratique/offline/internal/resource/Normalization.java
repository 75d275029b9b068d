package dev.pratique.offline.internal.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Takes out of a resource what a comparison should not see. */
public final class Normalization {

  private Normalization() {}

  /**
   * Returns a resource as {@code kyverno test} compares it, which existing suites count on: with a
   * namespace, and without tracking labels, nulls and empty maps or lists.
   */
  public static JsonNode forSuites(JsonNode resource) {
    JsonNode namespace = TextNode.valueOf(ResourceId.of(resource).orInDefault().namespace());
    return withoutEmpties(
        Json.with(
            GeneratedLabels.removeFrom(resource), List.of("metadata", "namespace"), namespace));
  }

  private static JsonNode withoutEmpties(JsonNode value) {
    if (value.isObject()) {
      ObjectNode kept = Json.object();
      value
          .properties()
          .forEach(field -> ifNotEmpty(field.getValue(), child -> kept.set(field.getKey(), child)));
      return kept;
    }
    if (value.isArray()) {
      ArrayNode kept = Json.array();
      value.forEach(element -> ifNotEmpty(element, kept::add));
      return kept;
    }
    return value;
  }

  private static void ifNotEmpty(JsonNode value, Consumer<JsonNode> keep) {
    JsonNode rest = withoutEmpties(value);
    if (!rest.isNull() && !(rest.isContainerNode() && rest.isEmpty())) {
      keep.accept(rest);
    }
  }

  /**
   * Returns a patched resource without the fields that were added to it before it was evaluated,
   * unless a rule has changed them.
   */
  public static JsonNode withoutAssumed(JsonNode patched, JsonNode evaluated, JsonNode written) {
    if (Json.same(evaluated, written) || patched.getNodeType() != evaluated.getNodeType()) {
      return patched;
    }
    if (patched.isArray()) {
      ArrayNode elements = Json.array();
      for (int i = 0; i < patched.size(); i++) {
        int origin = indexOfOrigin(patched, i, evaluated);
        elements.add(withoutAssumed(patched.get(i), evaluated.path(origin), written.path(origin)));
      }
      return elements;
    }
    if (!patched.isObject()) {
      return patched;
    }
    ObjectNode fields = Json.object();
    for (Map.Entry<String, JsonNode> field : patched.properties()) {
      JsonNode before = evaluated.path(field.getKey());
      JsonNode own = written.path(field.getKey());
      if (before.isMissingNode() || !Json.equal(field.getValue(), before)) {
        fields.set(field.getKey(), withoutAssumed(field.getValue(), before, own));
      } else if (!own.isMissingNode()) {
        fields.set(field.getKey(), own);
      }
    }
    for (Map.Entry<String, JsonNode> field : written.properties()) {
      if (!evaluated.has(field.getKey()) && !patched.has(field.getKey())) {
        restore(field, written, fields);
      }
    }
    return fields;
  }

  // A Secret's `stringData` was moved into `data`, where a rule may have changed it since.
  private static void restore(
      Map.Entry<String, JsonNode> taken, JsonNode written, ObjectNode into) {
    JsonNode value = taken.getValue();
    if (taken.getKey().equals("stringData") && value.isObject()) {
      ObjectNode unchanged = Json.shallowCopy(value);
      unchanged
          .properties()
          .removeIf(
              entry ->
                  !into.path("data")
                      .path(entry.getKey())
                      .equals(written.path("data").path(entry.getKey())));
      value = unchanged;
    }
    into.set(taken.getKey(), value);
  }

  // A patch may insert or reorder elements, so a name is a better guide than a place.
  private static int indexOfOrigin(JsonNode patched, int index, JsonNode evaluated) {
    String name = Json.text(patched.get(index), "name");
    if (name.equals(Json.text(evaluated.path(index), "name"))) {
      return !name.isEmpty() || patched.size() == evaluated.size() ? index : -1;
    }
    return IntStream.range(0, evaluated.size())
        .filter(i -> !name.isEmpty() && Json.text(evaluated.get(i), "name").equals(name))
        .findFirst()
        .orElse(-1);
  }
}
