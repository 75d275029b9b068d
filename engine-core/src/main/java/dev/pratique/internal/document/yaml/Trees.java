package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.json.Json;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns maps, lists and other objects into trees. */
final class Trees {
  private Trees() {}

  static JsonNode of(Object value, Limits limits) {
    return convert(value, new Allowance(limits), 1);
  }

  private static JsonNode convert(@Nullable Object value, Allowance allowance, int depth) {
    if (value == null) {
      return NullNode.getInstance();
    } else if (value instanceof JsonNode tree) {
      return tree;
    } else if (value instanceof String text) {
      return TextNode.valueOf(text);
    } else if (value instanceof Boolean flag) {
      return BooleanNode.valueOf(flag);
    } else if (value instanceof Integer || value instanceof Long) {
      return Json.number(((Number) value).longValue());
    } else if (value instanceof Number number) {
      return Double.isFinite(number.doubleValue())
          ? Scalars.plain(number.toString())
          : Scalars.plain(".nan");
    } else if (value instanceof Map<?, ?> map) {
      allowance.checkDepth(depth);
      ObjectNode tree = Json.object();
      map.forEach(
          (key, field) -> tree.set(String.valueOf(key), convert(field, allowance, depth + 1)));
      return tree;
    } else if (value instanceof Collection<?> elements) {
      allowance.checkDepth(depth);
      ArrayNode tree = Json.array();
      elements.forEach(element -> tree.add(convert(element, allowance, depth + 1)));
      return tree;
    }
    return Beans.toTree(value);
  }

  /** Apart, so that only callers who pass such objects pay for starting an object mapper. */
  private static final class Beans {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    static JsonNode toTree(Object bean) {
      try {
        return MAPPER.valueToTree(bean);
      } catch (IllegalArgumentException e) {
        throw Refusal.invalid(
            "Jackson cannot write this object: "
                + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
            "pass a JsonNode, a Map or text");
      }
    }
  }
}
