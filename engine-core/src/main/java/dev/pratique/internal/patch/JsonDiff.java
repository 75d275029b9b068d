package dev.pratique.internal.patch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.json.Json;
import java.util.Map;

/**
 * Finds a short RFC 6902 patch from one tree to another, made of {@code add}, {@code remove} and
 * {@code replace}. Subtrees that the two share are never entered, so the cost follows the change.
 */
public final class JsonDiff {
  private final ArrayNode operations = Json.array();
  private final StringBuilder path = new StringBuilder(64);

  private JsonDiff() {}

  /**
   * Returns the operations; none if the trees are equal. Their values are parts of {@code after}.
   */
  public static ArrayNode between(JsonNode before, JsonNode after) {
    JsonDiff diff = new JsonDiff();
    diff.compare(before, after);
    return diff.operations;
  }

  private void compare(JsonNode before, JsonNode after) {
    if (Json.same(before, after)) {
      return;
    }
    if (before.isObject() && after.isObject()) {
      compareMaps(before, after);
    } else if (before.isArray() && after.isArray()) {
      compareLists(before, after);
    } else if (!Json.equal(before, after)) {
      emit("replace").set("value", after);
    }
  }

  private void compareMaps(JsonNode before, JsonNode after) {
    int parent = path.length();
    int kept = 0;
    for (Map.Entry<String, JsonNode> field : after.properties()) {
      JsonNode old = before.get(field.getKey());
      if (old != null) {
        kept++;
      }
      if (!Json.same(old, field.getValue())) {
        enter(field.getKey());
        if (old == null) {
          emit("add").set("value", field.getValue());
        } else {
          compare(old, field.getValue());
        }
        path.setLength(parent);
      }
    }
    if (kept < before.size()) {
      for (Map.Entry<String, JsonNode> field : before.properties()) {
        if (!after.has(field.getKey())) {
          enter(field.getKey());
          emit("remove");
          path.setLength(parent);
        }
      }
    }
  }

  private void compareLists(JsonNode before, JsonNode after) {
    int parent = path.length();
    int from = 0;
    int to = 0;
    for (ListAlignment.Step step : ListAlignment.of(before, after)) {
      // Earlier operations have made the list equal to `after` up to here.
      path.append('/').append(to);
      switch (step) {
        case PAIR -> compareElements(before.get(from++), after.get(to++));
        case INSERT -> emit("add").set("value", after.get(to++));
        case REMOVE -> {
          emit("remove");
          from++;
        }
      }
      path.setLength(parent);
    }
  }

  private void compareElements(JsonNode before, JsonNode after) {
    int start = operations.size();
    compare(before, after);
    if (operations.size() > start + 1 && !ListAlignment.areRelated(before, after)) {
      while (operations.size() > start) {
        operations.remove(operations.size() - 1);
      }
      emit("replace").set("value", after);
    }
  }

  private void enter(String key) {
    path.append('/').append(Json.escapedForPointer(key));
  }

  private ObjectNode emit(String operation) {
    ObjectNode entry = Json.smallObject(3).put("op", operation).put("path", path.toString());
    operations.add(entry);
    return entry;
  }
}
