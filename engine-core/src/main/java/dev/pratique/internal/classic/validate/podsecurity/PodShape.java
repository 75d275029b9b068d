package dev.pratique.internal.classic.validate.podsecurity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.quantity.Quantity;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The types of a Pod's fields, from the generated {@code pod-shape.txt}. Outside a cluster nothing
 * else has checked them, and {@code privileged: "true"} must not pass for being no boolean.
 *
 * @param name the type as Kyverno's message gives it
 * @param members the type of a list's elements or a map's values
 */
record PodShape(Form form, String name, Map<String, PodShape> fields, @Nullable PodShape members) {
  private static final String LIST = "[]";
  private static final String MAP = "map[string]";
  private static final PodShape POD = read();

  enum Form {
    FLAG,
    TEXT,
    INT32,
    INT64,
    INT_OR_TEXT,
    QUANTITY,
    LIST,
    OBJECT,
    ANY;

    boolean admits(JsonNode value) {
      return switch (this) {
        case FLAG -> value.isBoolean();
        case TEXT -> value.isTextual();
        case INT32 -> value.canConvertToExactIntegral() && value.canConvertToInt();
        case INT64 -> value.canConvertToExactIntegral() && value.canConvertToLong();
        case INT_OR_TEXT -> value.isTextual() || INT32.admits(value);
        case QUANTITY ->
            value.isNumber()
                || (value.isTextual() && Quantity.parse(value.textValue().strip()) != null);
        case LIST -> value.isArray();
        case OBJECT -> value.isObject();
        case ANY -> true;
      };
    }
  }

  private record Mismatch(@Nullable String owner, String path, JsonNode found, PodShape wanted) {}

  /** Throws {@link EvaluationException} for the first field of the wrong type. */
  static void check(JsonNode pod, String prefix, Budget budget) {
    Mismatch mismatch = POD.mismatch(pod, budget);
    if (mismatch != null) {
      String owner = mismatch.owner == null ? "Pod" : mismatch.owner;
      throw new EvaluationException(
          "json: cannot unmarshal %s into Go struct field %s.%s%s of type %s"
              .formatted(
                  typeOf(mismatch.found), owner, prefix, mismatch.path, mismatch.wanted.name));
    }
  }

  private @Nullable Mismatch mismatch(JsonNode value, Budget budget) {
    budget.spend(1);
    if (Json.isAbsent(value)) {
      return null;
    }
    if (!form.admits(value)) {
      return new Mismatch(null, "", value, this);
    }
    if (members != null) {
      for (JsonNode member : value) {
        Mismatch inner = members.mismatch(member, budget);
        if (inner != null) {
          return inner;
        }
      }
    } else if (!fields.isEmpty()) {
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        PodShape shape = fields.get(field.getKey());
        Mismatch inner = shape == null ? null : shape.mismatch(field.getValue(), budget);
        if (inner != null) {
          return inner.owner == null
              ? new Mismatch(
                  name.substring("v1.".length()), field.getKey(), inner.found, inner.wanted)
              : new Mismatch(
                  inner.owner, field.getKey() + "." + inner.path, inner.found, inner.wanted);
        }
      }
    }
    return null;
  }

  private static String typeOf(JsonNode value) {
    return switch (value.getNodeType()) {
      case BOOLEAN -> "bool";
      case NUMBER -> "number";
      case ARRAY -> "array";
      case OBJECT -> "object";
      default -> "string";
    };
  }

  private static PodShape read() {
    Map<String, PodShape> structs = new HashMap<>();
    for (String line : table().lines().filter(text -> !text.startsWith("#")).toList()) {
      String[] words = line.split(" ", -1);
      Map<String, PodShape> fields = new HashMap<>();
      for (int i = 1; i < words.length; i += 2) {
        fields.put(words[i], named(words[i + 1], structs));
      }
      structs.put(words[0], new PodShape(Form.OBJECT, words[0], fields, null));
    }
    return named("v1.Pod", structs);
  }

  private static PodShape named(String name, Map<String, PodShape> structs) {
    if (name.startsWith(LIST)) {
      return new PodShape(Form.LIST, name, Map.of(), named(name.substring(LIST.length()), structs));
    }
    if (name.startsWith(MAP)) {
      return new PodShape(
          Form.OBJECT, name, Map.of(), named(name.substring(MAP.length()), structs));
    }
    Form form =
        switch (name) {
          case "bool" -> Form.FLAG;
          case "string" -> Form.TEXT;
          case "int32" -> Form.INT32;
          case "int64" -> Form.INT64;
          case "intstr.IntOrString" -> Form.INT_OR_TEXT;
          case "resource.Quantity" -> Form.QUANTITY;
          case "any" -> Form.ANY;
          default -> null;
        };
    return form == null
        ? requireNonNull(structs.get(name), name)
        : new PodShape(form, name, Map.of(), null);
  }

  private static String table() {
    try (InputStream in = PodShape.class.getResourceAsStream("pod-shape.txt")) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
