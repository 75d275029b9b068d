package dev.pratique.internal.value.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.budget.Budget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds and compares trees without changing any. */
public final class Json {
  private static final int LARGEST_COPIED = 32;

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  public static ArrayNode array(Iterable<String> texts) {
    ArrayNode array = array();
    texts.forEach(array::add);
    return array;
  }

  /**
   * Returns a whole number as the narrowest node, as a parser would, so that trees compare equal.
   */
  public static JsonNode number(long value) {
    return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
  }

  /** Returns whether a field is missing or null, which Kubernetes treats alike. */
  public static boolean isAbsent(@Nullable JsonNode node) {
    return node == null || node.isNull() || node.isMissingNode();
  }

  /** Returns a field's text, or the empty string if it is missing or no text. */
  public static String text(JsonNode parent, String field) {
    JsonNode value = parent.get(field);
    String text = value == null ? null : value.textValue();
    return text == null ? "" : text;
  }

  /** Returns the elements of a list as text; none if it is no list. */
  public static List<String> texts(JsonNode list) {
    List<String> texts = new ArrayList<>();
    if (list.isArray()) {
      list.forEach(element -> texts.add(element.asText()));
    }
    return texts;
  }

  /** Returns a new object that shares the values of another; an empty one for any other node. */
  public static ObjectNode shallowCopy(JsonNode node) {
    return node instanceof ObjectNode source ? object().setAll(source) : object();
  }

  /** Returns a copy of an object, to be changed. A large one is not really copied. */
  public static ObjectNode copyToEdit(JsonNode object, Budget budget) {
    if (object.size() > LARGEST_COPIED) {
      return VersionedMap.copyOf(object, budget);
    }
    budget.spend(object.size());
    return FlatMap.copyOf(object);
  }

  /** Returns an empty object that is cheap to make and to {@link #copyToEdit copy}. */
  public static ObjectNode smallObject(int expectedFields) {
    return FlatMap.withRoomFor(expectedFields);
  }

  /** Returns a tree with a value set below nested objects, copying only the objects on the way. */
  public static JsonNode with(JsonNode root, List<String> path, JsonNode value) {
    if (path.isEmpty()) {
      return value;
    }
    String key = path.get(0);
    return shallowCopy(root).set(key, with(root.path(key), path.subList(1, path.size()), value));
  }

  /** Compares as JSON does: {@code 1} equals {@code 1.0}, and the order of keys does not count. */
  public static boolean equal(JsonNode left, JsonNode right) {
    if (same(left, right)) {
      return true;
    }
    if (left.isNumber() && right.isNumber()) {
      return (isLong(left) && isLong(right))
          ? left.longValue() == right.longValue()
          : left.doubleValue() == right.doubleValue();
    }
    if (left.getNodeType() != right.getNodeType() || left.size() != right.size()) {
      return false;
    }
    if (left.isArray()) {
      for (int i = 0; i < left.size(); i++) {
        if (!equal(left.get(i), right.get(i))) {
          return false;
        }
      }
      return true;
    }
    if (left.isObject()) {
      for (Map.Entry<String, JsonNode> field : left.properties()) {
        JsonNode other = right.get(field.getKey());
        if (other == null || !equal(field.getValue(), other)) {
          return false;
        }
      }
      return true;
    }
    return left.equals(right);
  }

  /** Returns whether two trees are one instance, which is how unchanged subtrees are told. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean same(@Nullable JsonNode left, @Nullable JsonNode right) {
    return left == right;
  }

  /** Returns whether a node is an integer that fits in 64 bits. */
  public static boolean isLong(JsonNode number) {
    return number.isIntegralNumber() && number.canConvertToLong();
  }

  /** Returns a JSON Pointer with one more key. */
  public static String pointer(String parent, String key) {
    return parent + "/" + escapedForPointer(key);
  }

  public static String escapedForPointer(String key) {
    return key.indexOf('~') < 0 && key.indexOf('/') < 0
        ? key
        : key.replace("~", "~0").replace("/", "~1");
  }
}
