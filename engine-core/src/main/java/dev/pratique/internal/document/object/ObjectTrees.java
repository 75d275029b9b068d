package dev.pratique.internal.document.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.document.yaml.Scalars;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.json.Allowance;
import dev.pratique.internal.value.json.Json;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives a caller's object the tree that its own library would send to a cluster, or throws {@link
 * UnreadableException}. Reading an unknown object through its getters is the danger: it gives a
 * tree of the wrong shape, in which no rule finds anything to refuse.
 *
 * <p>Maps, collections and scalars are walked here. {@link ForeignTypes} has the types that Jackson
 * 2 would misread, and {@link Beans} the rest. Each calls back for what it holds, so they can be
 * nested in any order.
 */
public final class ObjectTrees {
  private final Limits limits;
  private final Allowance allowance;
  private final boolean keepsUnsetFields;
  private int depth;

  private ObjectTrees(Limits limits, boolean keepsUnsetFields) {
    this.limits = limits;
    this.allowance = UnreadableException.allowance(limits);
    this.keepsUnsetFields = keepsUnsetFields;
  }

  /** Converts a resource. A model's null fields are left out, as a cluster leaves them out. */
  public static JsonNode ofResource(Object value, Limits limits) {
    JsonNode tree = new ObjectTrees(limits, false).convert(value);
    return value instanceof JsonNode ? tree : ClientModels.withKind(value, tree);
  }

  /** Converts any other document. */
  public static JsonNode ofPayload(Object value, Limits limits) {
    return new ObjectTrees(limits, true).convert(value);
  }

  static UnreadableException refusal(Class<?> type, String why) {
    return UnreadableException.invalid(
        "a " + type.getName() + " cannot be turned into JSON: " + why,
        "pass JSON or YAML text, a Map or a JsonNode instead");
  }

  boolean keepsUnsetFields() {
    return keepsUnsetFields;
  }

  Limits limits() {
    return limits;
  }

  JsonNode convert(@Nullable Object value) {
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
      return number(number);
    } else if (value instanceof Manifest manifest) {
      return manifest.tree();
    } else if (value instanceof Optional<?> optional) {
      return convert(optional.orElse(null));
    }
    // Also ends the walk through an object that holds itself.
    allowance.checkDepth(++depth);
    JsonNode tree = convertComposite(value);
    depth--;
    return tree;
  }

  private JsonNode convertComposite(Object value) {
    ForeignTypes.Conversion foreign = ForeignTypes.conversionOf(value.getClass());
    if (foreign != null) {
      return foreign.apply(value, this);
    }
    if (value instanceof Map<?, ?> map) {
      ObjectNode tree = Json.object();
      map.forEach((key, field) -> tree.set(key(key), convert(field)));
      return tree;
    }
    if (value instanceof Collection<?> elements) {
      ArrayNode tree = Json.array();
      elements.forEach(element -> tree.add(convert(element)));
      return tree;
    }
    return Beans.toTree(value, this);
  }

  /** Reads the JSON text that another library wrote for one of its objects. */
  JsonNode parse(String json, Class<?> writer) {
    JsonNode list = YamlText.asJson("[" + json + "]", limits);
    if (list == null || list.size() != 1) {
      throw refusal(writer, "its text is not one JSON value");
    }
    return list.path(0);
  }

  private String key(@Nullable Object key) {
    JsonNode name = convert(key);
    if (name.isNull() || name.isContainerNode()) {
      throw refusal(Map.class, "a key is null, a map or a list");
    }
    return name.asText();
  }

  private static JsonNode number(Number number) {
    if (!Double.isFinite(number.doubleValue())) {
      throw refusal(number.getClass(), "JSON has no number `" + number + "`");
    }
    JsonNode written = Scalars.plain(number.toString());
    return written.isNumber() ? written : Scalars.plain(Double.toString(number.doubleValue()));
  }
}
