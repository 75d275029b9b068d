package dev.pratique.convert.internal.cel;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes values as CEL. */
public final class Literals {
  private Literals() {}

  public static Cel of(JsonNode value) {
    if (value.isValueNode()) {
      String text = value.isTextual() ? quote(value.textValue()) : value.asText();
      // Numbers that differ only in their class have to be equal as expressions.
      JsonNode constant = Json.isLong(value) ? Json.number(value.longValue()) : value;
      return new Cel(Cel.Form.ATOM, text, List.of(), false, constant);
    }
    List<Cel> keys = new ArrayList<>();
    List<Cel> values = new ArrayList<>();
    value.fieldNames().forEachRemaining(key -> keys.add(Cel.of(key)));
    value.forEach(child -> values.add(of(child)));
    Cel built = value.isArray() ? Cel.node(Cel.Form.LIST, "", alike(values)) : map(keys, values);
    return new Cel(built.form(), "", built.parts(), false, value);
  }

  public static Cel texts(Collection<String> texts) {
    return of(Json.array(texts));
  }

  public static Cel list(List<Cel> elements) {
    return Cel.list(alike(elements));
  }

  public static Cel map(List<Cel> keys, List<Cel> values) {
    List<Cel> names = alike(keys);
    List<Cel> contents = alike(values);
    List<Cel> parts = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      parts.addAll(List.of(names.get(i), contents.get(i)));
    }
    return Cel.node(Cel.Form.MAP, "", parts);
  }

  /** Kubernetes' CEL refuses a list or map whose entries differ in type, unless all are dyn. */
  private static List<Cel> alike(List<Cel> values) {
    Set<String> types = values.stream().map(Literals::typeOf).collect(Collectors.toSet());
    if (values.size() < 2 || (types.size() == 1 && !types.iterator().next().contains("?"))) {
      return values;
    }
    return values.stream().map(Literals::dynamic).toList();
  }

  /** Returns one list of values that may each be a list, with elements of no particular type. */
  public static Cel flattened(List<Cel> values) {
    return dynamic(Cel.list(values).method("flatten"));
  }

  /** Returns the value with the type {@code dyn}. */
  public static Cel dynamic(Cel value) {
    return typeOf(value).equals("dyn") ? value : Cel.call("dyn", value);
  }

  /** Returns a value whose fields can be read whatever CEL's checker knows of it. */
  public static Cel untyped(Cel value) {
    return value.form() == Cel.Form.MAP ? dynamic(value) : value;
  }

  /** Returns the type that CEL's checker gives; with a {@code ?} where that is not plain to see. */
  private static String typeOf(Cel value) {
    List<Cel> parts = value.parts();
    JsonNode constant = value.constant();
    if (constant != null && constant.isValueNode()) {
      return constant.isFloatingPointNumber() ? "double" : constant.getNodeType().name();
    }
    return switch (value.form()) {
      case LIST -> "list " + (parts.isEmpty() ? "?" : typeOf(parts.get(0)));
      case MAP -> "map " + (parts.isEmpty() ? "?" : typeOf(parts.get(0)) + typeOf(parts.get(1)));
      case FUNCTION -> Map.of("dyn", "dyn", "string", "STRING").getOrDefault(value.text(), "?");
      case FIELD, INDEX -> typeOf(parts.get(0)).equals("dyn") ? "dyn" : "?";
      case BINARY ->
          value.text().equals("+") && parts.stream().anyMatch(Cel::isText) ? "STRING" : "?";
      default -> Set.of("object", "oldObject").contains(value.text()) ? "dyn" : "?";
    };
  }

  static boolean isFieldName(String name) {
    return name.matches("[a-zA-Z_][a-zA-Z0-9_]*")
        && !name.matches(
            "as|break|const|continue|else|false|for|function|if|import|in|let|loop|null|package"
                + "|return|true|var|void|while");
  }

  private static String quote(String text) {
    if (text.contains("\\") && text.chars().allMatch(c -> c >= ' ' && c < 0x7f && c != '\'')) {
      return "r'" + text + "'";
    }
    StringBuilder quoted = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\\' || c == '\'') {
        quoted.append('\\').append(c);
      } else if (c == '\n') {
        quoted.append("\\n");
      } else if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029 || c == 0xFEFF) {
        quoted.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('\'').toString();
  }
}
