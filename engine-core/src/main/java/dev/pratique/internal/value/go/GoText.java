package dev.pratique.internal.value.go;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.BinaryText;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;

/**
 * Writes values as Go does, for the messages that Kyverno builds from them. An integer node is an
 * {@code int64} and any other number a {@code float64}.
 */
public final class GoText {
  private GoText() {}

  /** Returns what {@code %v} prints: {@code map[a:[1 x] b:<nil>]}. */
  public static String value(JsonNode value) {
    return switch (value.getNodeType()) {
      case NULL, MISSING -> "<nil>";
      case NUMBER -> Json.isLong(value) ? value.asText() : GoNumbers.general(value.doubleValue());
      case ARRAY, OBJECT -> appendValue(value, new StringBuilder()).toString();
      default -> value.asText();
    };
  }

  private static StringBuilder appendValue(JsonNode value, StringBuilder out) {
    String separator = "";
    if (value.isArray()) {
      out.append('[');
      for (JsonNode element : value) {
        appendValue(element, out.append(separator));
        separator = " ";
      }
      return out.append(']');
    }
    if (value.isObject()) {
      out.append("map[");
      for (Map.Entry<String, JsonNode> field : sortedFields(value)) {
        appendValue(field.getValue(), out.append(separator).append(field.getKey()).append(':'));
        separator = " ";
      }
      return out.append(']');
    }
    return out.append(value(value));
  }

  /** Returns what {@code %T} prints. */
  public static String type(JsonNode value) {
    return switch (value.getNodeType()) {
      case NULL, MISSING -> "<nil>";
      case NUMBER -> Json.isLong(value) ? "int64" : "float64";
      case BOOLEAN -> "bool";
      case ARRAY -> "[]interface {}";
      case OBJECT -> "map[string]interface {}";
      default -> "string";
    };
  }

  /** Returns Go's compact JSON: sorted keys, {@code 1} for 1.0, and HTML's characters escaped. */
  public static String json(JsonNode value) {
    return appendJson(value, new StringBuilder()).toString();
  }

  /** Returns the JSON of a variable within a text, where Kyverno writes 1e-7 as {@code 1e-07}. */
  public static String embeddedJson(JsonNode value) {
    return appendJson(value, new StringBuilder(), GoNumbers::paddedJson).toString();
  }

  /** Appends what {@link #json} returns. */
  public static StringBuilder appendJson(JsonNode value, StringBuilder out) {
    return appendJson(value, out, GoNumbers::json);
  }

  private static StringBuilder appendJson(
      JsonNode value, StringBuilder out, DoubleFunction<String> fractions) {
    String separator = "";
    return switch (value.getNodeType()) {
      case NULL, MISSING -> out.append("null");
      case BOOLEAN -> out.append(value.booleanValue());
      case NUMBER ->
          Json.isLong(value)
              ? out.append(value.longValue())
              : out.append(fractions.apply(value.doubleValue()));
      case ARRAY -> {
        out.append('[');
        for (JsonNode element : value) {
          appendJson(element, out.append(separator), fractions);
          separator = ",";
        }
        yield out.append(']');
      }
      case OBJECT -> {
        out.append('{');
        for (Map.Entry<String, JsonNode> field : sortedFields(value)) {
          appendJsonString(field.getKey(), out.append(separator));
          appendJson(field.getValue(), out.append(':'), fractions);
          separator = ",";
        }
        yield out.append('}');
      }
      default ->
          value instanceof BinaryText
              ? out.append(
                  appendJsonString(value.asText(), new StringBuilder())
                      .toString()
                      .replace(String.valueOf(BinaryText.REPLACEMENT), "\\ufffd"))
              : appendJsonString(value.asText(), out);
    };
  }

  private static StringBuilder appendJsonString(String text, StringBuilder out) {
    out.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int shortEscape = "\"\\\b\f\n\r\t".indexOf(c);
      if (shortEscape >= 0) {
        out.append('\\').append("\"\\bfnrt".charAt(shortEscape));
      } else if (c < ' ' || c == '<' || c == '>' || c == '&' || c == 0x2028 || c == 0x2029) {
        out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        out.append(c);
      }
    }
    return out.append('"');
  }

  /** Returns what {@code %q} prints. */
  public static String quote(String text) {
    StringBuilder out = new StringBuilder("\"");
    for (int c : text.codePoints().toArray()) {
      int shortEscape = "\"\\\7\b\f\n\r\t\13".indexOf(c);
      if (shortEscape >= 0) {
        out.append('\\').append("\"\\abfnrtv".charAt(shortEscape));
      } else if (Character.isISOControl(c)) {
        out.append(String.format(Locale.ROOT, c < 128 ? "\\x%02x" : "\\u%04x", c));
      } else {
        out.appendCodePoint(c);
      }
    }
    return out.append('"').toString();
  }

  /** Orders texts as Go does: by code point, where Java compares UTF-16 units. */
  public static int compare(String left, String right) {
    int common = Math.min(left.length(), right.length());
    for (int i = 0; i < common; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  /** Returns the fields of an object in Go's order of keys. */
  public static List<Map.Entry<String, JsonNode>> sortedFields(JsonNode object) {
    List<Map.Entry<String, JsonNode>> fields = new ArrayList<>(object.properties());
    fields.sort((left, right) -> compare(left.getKey(), right.getKey()));
    return fields;
  }
}
