package dev.pratique.internal.classic.jmespath;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Kyverno's functions on lists and objects. */
final class CollectionFunctions {
  private CollectionFunctions() {}

  static @Nullable Definition find(String name) {
    return switch (name) {
      case "items" ->
          Definition.of(name, "object|array, string, string", CollectionFunctions::items);
      case "lookup" ->
          Definition.of(name, "object|array, string|number", CollectionFunctions::lookUp);
      case "label_match" -> Definition.of(name, "object, object", CollectionFunctions::labelMatch);
      case "object_from_lists" ->
          Definition.of(name, "array, array", CollectionFunctions::fromLists);
      default -> null;
    };
  }

  private static JsonNode items(Arguments in) {
    JsonNode source = in.get(0);
    in.budget().grow(128L * source.size());
    ArrayNode items = Json.array();
    if (source.isObject()) {
      for (Map.Entry<String, JsonNode> field : GoText.sortedFields(source)) {
        items.addObject().put(in.text(1), field.getKey()).set(in.text(2), field.getValue());
      }
    } else {
      for (int i = 0; i < source.size(); i++) {
        items.addObject().put(in.text(1), i).set(in.text(2), source.get(i));
      }
    }
    return items;
  }

  private static JsonNode lookUp(Arguments in) {
    JsonNode source = in.get(0);
    JsonNode key = in.get(1);
    if (source.isObject() != key.isTextual()) {
      throw in.wrongType(2, source.isObject() ? "String" : "Number");
    }
    if (key.isNumber() && !Numbers.isWhole(key.doubleValue())) {
      throw in.error(
          "argument #2: expected an integer number but got: "
              + GoNumbers.general(key.doubleValue()));
    }
    JsonNode value =
        source.isObject() ? source.get(key.textValue()) : source.get((int) key.doubleValue());
    return requireNonNullElse(value, NullNode.getInstance());
  }

  private static JsonNode labelMatch(Arguments in) {
    for (Map.Entry<String, JsonNode> label : in.get(0).properties()) {
      JsonNode actual = in.get(1).get(label.getKey());
      if (actual == null || !Values.equal(label.getValue(), actual, in.budget())) {
        return BooleanNode.FALSE;
      }
    }
    return BooleanNode.TRUE;
  }

  private static JsonNode fromLists(Arguments in) {
    JsonNode keys = in.get(0);
    in.budget().grow(48L * keys.size());
    ObjectNode object = Json.object();
    for (int i = 0; i < keys.size(); i++) {
      JsonNode key = keys.get(i);
      if (key.isNull() || key.isContainerNode()) {
        throw in.wrongType(1, "StringArray");
      }
      object.set(Numbers.asText(key), in.get(1).get(i));
    }
    return object;
  }
}
