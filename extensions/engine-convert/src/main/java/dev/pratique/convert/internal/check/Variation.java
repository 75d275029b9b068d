package dev.pratique.convert.internal.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.convert.internal.value.Shape;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.internal.value.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One way to fill in what a rule reads. A part that it does not name has its first value.
 *
 * @param values a missing node leaves a part out
 * @param pairs the lists that have a second element, and whether the varied one comes first
 * @param defaults what each part is before its fields are filled in, shared by all variations
 */
record Variation(
    Map<Shape, JsonNode> values, Map<Shape, Boolean> pairs, Map<Shape, JsonNode> defaults) {
  static Variation base() {
    return new Variation(Map.of(), Map.of(), new HashMap<>());
  }

  Variation unvaried() {
    return new Variation(Map.of(), Map.of(), defaults);
  }

  Variation with(Shape shape, JsonNode value) {
    Map<Shape, JsonNode> more = new HashMap<>(values);
    more.put(shape, value);
    return new Variation(more, pairs, defaults);
  }

  Variation paired(Shape list, boolean comesFirst) {
    Map<Shape, Boolean> more = new HashMap<>(pairs);
    more.put(list, comesFirst);
    return new Variation(values, more, defaults);
  }

  /** Returns whether a part whose type is not known has another than the rule suggests. */
  boolean defiesGuess() {
    return values.entrySet().stream()
        .anyMatch(
            each ->
                each.getKey().type().is(Type.Sort.UNKNOWN)
                    && Samples.ofOtherTypes(each.getKey()).contains(each.getValue()));
  }

  boolean hasNull() {
    return values.values().stream().anyMatch(JsonNode::isNull);
  }

  JsonNode build(Shape shape) {
    JsonNode chosen = values.get(shape);
    if (chosen != null) {
      return chosen;
    }
    if (shape.isList()) {
      ArrayNode list = Json.array().add(build(shape.element()));
      Boolean comesFirst = pairs.get(shape);
      return comesFirst == null
          ? list
          : list.insert(comesFirst ? 1 : 0, renamed(unvaried().build(shape.element()), "second"));
    }
    JsonNode first = defaults.computeIfAbsent(shape, Samples::first);
    if (shape.fields().isEmpty() || !first.isObject()) {
      return first;
    }
    ObjectNode map = Json.shallowCopy(first);
    shape
        .fields()
        .forEach(
            (name, field) -> {
              JsonNode value = build(field);
              if (!value.isMissingNode()) {
                map.set(name, named(name, value));
              }
            });
    return map;
  }

  /** The containers of a Pod have different names, whichever list they are in. */
  private static JsonNode named(String field, JsonNode value) {
    if (!field.endsWith("Containers") || !value.isArray()) {
      return value;
    }
    ArrayNode list = Json.array();
    value.forEach(each -> list.add(renamed(each, field.replace("Containers", ""))));
    return list;
  }

  private static JsonNode renamed(JsonNode element, String ending) {
    JsonNode copy = element;
    for (String key : List.of("name", "mountPath")) {
      if (element.path(key).isTextual()) {
        copy = Json.shallowCopy(copy).put(key, Json.text(element, key) + "-" + ending);
      }
    }
    return copy;
  }
}
