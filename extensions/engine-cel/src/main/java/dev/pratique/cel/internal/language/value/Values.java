package dev.pratique.cel.internal.language.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.CelByteString;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Converts between JSON and CEL values. A CEL value is one of: {@link #NULL}, {@code Boolean},
 * {@code Long}, {@code UnsignedLong}, {@code Double}, {@code String}, {@code CelByteString}, {@code
 * OffsetDateTime}, {@code Duration}, {@code Optional}, {@link ListValue}, {@link MapValue}, {@link
 * TypeValue} and {@link OpaqueValue}.
 */
public final class Values {
  public static final Object NULL = NullNode.getInstance();
  public static final String TIMESTAMP = "google.protobuf.Timestamp";
  public static final String DURATION = "google.protobuf.Duration";

  private Values() {}

  /** Returns the CEL view of a JSON value, in constant time. A missing node is null. */
  public static Object of(JsonNode node) {
    if (node instanceof ObjectNode object) {
      return new JsonMap(object);
    }
    if (node instanceof TextNode text) {
      return text.textValue();
    }
    if (node instanceof ArrayNode array) {
      return new JsonList(array);
    }
    if (node instanceof BooleanNode bool) {
      return bool.booleanValue();
    }
    if (node.isIntegralNumber() && node.canConvertToLong()) {
      return node.longValue();
    }
    if (node.isNumber()) {
      return node.doubleValue();
    }
    return node.isNull() || node.isMissingNode() ? NULL : node.asText();
  }

  /**
   * Returns JSON as Go's decoder gives it, with every number a double. This is a copy and no view,
   * so that {@link #toJson} writes a whole number as one again.
   */
  public static Object withDoubles(JsonNode node, Budget budget) {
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
    return node.isNumber() ? (Object) node.doubleValue() : of(node);
  }

  /**
   * Returns a CEL value as JSON, sharing the subtrees that came from JSON.
   *
   * @throws CelException if the value has no JSON form
   */
  public static JsonNode toJson(Object value, Budget budget) {
    budget.spend(1);
    if (value instanceof JsonMap map) {
      return map.node();
    }
    if (value instanceof JsonList list) {
      return list.node;
    }
    if (value instanceof ListValue list) {
      budget.grow(16L * list.size());
      ArrayNode array = JsonNodeFactory.instance.arrayNode(list.size());
      for (Object element : list) {
        array.add(toJson(element, budget));
      }
      return array;
    }
    if (value instanceof MapValue map) {
      budget.grow(48L * map.size());
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      for (Object key : map.keys()) {
        if (!(key instanceof String name)) {
          throw new CelException(
              "unsupported type conversion from '" + typeName(key) + "' to string");
        }
        object.set(name, toJson(map.get(key), budget));
      }
      return object;
    }
    if (value instanceof Optional<?> optional) {
      return toJson(present(optional), budget);
    }
    return scalarToJson(value);
  }

  private static JsonNode scalarToJson(Object value) {
    if (value instanceof String text) {
      return TextNode.valueOf(text);
    }
    if (value instanceof Boolean bool) {
      return BooleanNode.valueOf(bool);
    }
    if (value instanceof Long number) {
      return Json.number(number);
    }
    if (value instanceof UnsignedLong number) {
      return number.longValue() >= 0
          ? Json.number(number.longValue())
          : JsonNodeFactory.instance.numberNode(number.bigIntegerValue());
    }
    if (value instanceof Double number && Double.isFinite(number)) {
      // Go writes 2.0 as 2.
      boolean whole = number == Math.rint(number) && Math.abs(number) < 0x1p63;
      return whole ? Json.number(number.longValue()) : DoubleNode.valueOf(number);
    }
    if (value instanceof CelByteString bytes) {
      return TextNode.valueOf(Base64.getEncoder().encodeToString(bytes.toByteArray()));
    }
    if (value instanceof OffsetDateTime || value instanceof Duration) {
      return TextNode.valueOf(ValueText.of(value));
    }
    if (value instanceof NullNode node) {
      return node;
    }
    JsonNode json = value instanceof OpaqueValue opaque ? opaque.toJson() : null;
    if (json == null) {
      throw new CelException("type conversion error from '" + typeName(value) + "' to JSON");
    }
    return json;
  }

  /** Returns what an optional holds, or fails as {@code value()} does. */
  public static Object present(Optional<?> optional) {
    return optional.orElseThrow(() -> new CelException("optional.none() dereference"));
  }

  /** Returns the name of the value's type, as {@code type(x)} gives it. */
  public static String typeName(Object value) {
    if (value instanceof String) {
      return "string";
    } else if (value instanceof Long) {
      return "int";
    } else if (value instanceof Boolean) {
      return "bool";
    } else if (value instanceof ListValue) {
      return "list";
    } else if (value instanceof MapValue map) {
      return map.typeName();
    } else if (value instanceof Double) {
      return "double";
    } else if (value instanceof NullNode) {
      return "null_type";
    } else if (value instanceof Optional) {
      return "optional_type";
    } else if (value instanceof OpaqueValue opaque) {
      return opaque.typeName();
    } else if (value instanceof OffsetDateTime) {
      return TIMESTAMP;
    } else if (value instanceof Duration) {
      return DURATION;
    } else if (value instanceof UnsignedLong) {
      return "uint";
    } else if (value instanceof CelByteString) {
      return "bytes";
    } else if (value instanceof TypeValue) {
      return "type";
    }
    throw new IllegalArgumentException("not a CEL value: " + value.getClass().getName());
  }

  /**
   * Returns the name of the Go type that holds such a value, which some of cel-go's errors give.
   */
  public static String goTypeName(Object value) {
    String name = typeName(value);
    return switch (name) {
      case "null_type" -> "types.Null";
      case "optional_type" -> "*types.Optional";
      case "type" -> "*types.Type";
      case "list" -> "*types.baseList";
      case "map" -> "*types.baseMap";
      case TIMESTAMP -> "types.Timestamp";
      case DURATION -> "types.Duration";
      default -> "types." + Character.toUpperCase(name.charAt(0)) + name.substring(1);
    };
  }
}
