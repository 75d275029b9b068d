package dev.pratique.differential;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Request;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Short ways to build and search JSON. */
final class Trees {
  static final ObjectMapper JSON = new ObjectMapper();

  private Trees() {}

  static JsonNode tree(Object value) {
    return value instanceof JsonNode node
        ? node
        : value == null ? NullNode.getInstance() : JSON.valueToTree(value);
  }

  static JsonNode yaml(String text) {
    return Request.payload(text).resource();
  }

  /** Takes keys and values in turn. */
  static ObjectNode object(Object... pairs) {
    ObjectNode object = JSON.createObjectNode();
    for (int i = 0; i < pairs.length; i += 2) {
      object.set((String) pairs[i], tree(pairs[i + 1]));
    }
    return object;
  }

  static ArrayNode list(Object... elements) {
    ArrayNode list = JSON.createArrayNode();
    Arrays.stream(elements).forEach(element -> list.add(tree(element)));
    return list;
  }

  static List<String> keys(JsonNode object) {
    return object.properties().stream().map(Map.Entry::getKey).toList();
  }

  static Stream<JsonNode> elements(JsonNode list) {
    return IntStream.range(0, list.size()).mapToObj(list::path);
  }

  /** Returns the JSON pointer of everything below a node, parents first. */
  static List<String> pointers(JsonNode node) {
    List<String> pointers = new ArrayList<>();
    collect(node, "", pointers);
    return pointers;
  }

  private static void collect(JsonNode node, String pointer, List<String> pointers) {
    List<String> steps =
        node.isArray()
            ? IntStream.range(0, node.size()).mapToObj(String::valueOf).toList()
            : keys(node);
    for (String step : steps) {
      String child = Json.pointer(pointer, step);
      pointers.add(child);
      collect(node.isArray() ? node.get(Integer.parseInt(step)) : node.get(step), child, pointers);
    }
  }

  /** Returns a node and everything below it. */
  static Stream<JsonNode> nodes(JsonNode node) {
    return Stream.concat(Stream.of(node), pointers(node).stream().map(node::at));
  }

  /** Returns a copy with another value at a place that exists; a missing node removes it. */
  static ObjectNode with(JsonNode root, String pointer, JsonNode value) {
    ObjectNode copy = root.deepCopy();
    int slash = pointer.lastIndexOf('/');
    JsonNode parent = copy.at(pointer.substring(0, slash));
    String step = pointer.substring(slash + 1).replace("~1", "/").replace("~0", "~");
    if (parent instanceof ArrayNode list) {
      list.remove(Integer.parseInt(step));
      if (!value.isMissingNode()) {
        list.insert(Integer.parseInt(step), value);
      }
    } else if (value.isMissingNode()) {
      ((ObjectNode) parent).remove(step);
    } else {
      ((ObjectNode) parent).set(step, value);
    }
    return copy;
  }
}
