package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.Ints;
import dev.pratique.Limits;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.AuthoredText;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.SerializedText;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A YAML text with variables, parsed once with a mark in the place of each.
 *
 * <p>A value is put into the scalar that holds its mark, so it cannot reach the structure around
 * it. Between quotes it is text. Without quotes it is read as YAML would read it alone: a number, a
 * boolean, null, a list or map in brackets, or else text. Only a list, a map or the author's own
 * text gives a list or map, so a sender cannot put one where the policy expects a text. Immutable.
 */
final class YamlTemplate {
  private static final char MARK = '\uE000';
  private static final int FIRST_NUMERIC_MARK = 1_000_000;

  private interface Part {
    JsonNode fill(List<JsonNode> values, Budget budget);
  }

  private final Part root;
  private final JsonNode marked;

  private YamlTemplate(Part root, JsonNode marked) {
    this.root = root;
    this.marked = marked;
  }

  /**
   * Parses the text; throws {@link EvaluationException} if it is no YAML.
   *
   * @param pieces the text before, between and after the variables
   */
  static YamlTemplate parse(List<String> pieces, Limits limits) {
    JsonNode marked = parse(pieces, i -> MARK + Integer.toString(i) + MARK, limits);
    if (pieces.size() == 1) {
      return new YamlTemplate((values, budget) -> marked, marked);
    }
    if (pieces.stream().anyMatch(piece -> piece.indexOf(MARK) >= 0)) {
      throw new EvaluationException("U+E000 cannot be used beside variables");
    }
    // With numbers for marks, just the scalars without quotes stop being text.
    JsonNode numbered = parse(pieces, i -> Integer.toString(FIRST_NUMERIC_MARK + i), limits);
    return new YamlTemplate(part(marked, numbered, pieces.size() - 1), marked);
  }

  private static JsonNode parse(List<String> pieces, IntFunction<String> mark, Limits limits) {
    StringBuilder text = new StringBuilder(pieces.get(0));
    for (int i = 1; i < pieces.size(); i++) {
      text.append(mark.apply(i - 1)).append(pieces.get(i));
    }
    return YamlText.parse(text.toString(), limits);
  }

  /** Returns the tree with marks for the variables. */
  JsonNode outline() {
    return marked;
  }

  /** Returns whether a part of the {@link #outline} is free of variables. */
  static boolean isFixed(JsonNode node) {
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      if (field.getKey().indexOf(MARK) >= 0) {
        return false;
      }
    }
    for (JsonNode child : node) {
      if (!isFixed(child)) {
        return false;
      }
    }
    return !node.isTextual() || node.textValue().indexOf(MARK) < 0;
  }

  /** Returns the tree with the text of each variable in its place. */
  JsonNode fill(List<JsonNode> values, Budget budget) {
    return root.fill(values, budget);
  }

  private static Part part(JsonNode marked, JsonNode numbered, int variables) {
    if (isFixed(marked)) {
      return (values, budget) -> marked;
    }
    if (marked.isTextual()) {
      Text text = Text.of(marked.textValue(), variables);
      return numbered.isTextual()
          ? (values, budget) -> TextNode.valueOf(text.fill(values, budget))
          : (values, budget) ->
              unquoted(text.fill(values, budget).strip(), text.mayBeStructure(values), budget);
    }
    List<Part> parts = new ArrayList<>();
    Iterator<JsonNode> twins = numbered.iterator();
    for (JsonNode child : marked) {
      parts.add(part(child, twins.hasNext() ? twins.next() : child, variables));
    }
    if (marked.isArray()) {
      return (values, budget) -> {
        ArrayNode list = Json.array();
        parts.forEach(part -> list.add(part.fill(values, budget)));
        return list;
      };
    }
    List<Text> keys =
        marked.properties().stream().map(field -> Text.of(field.getKey(), variables)).toList();
    return (values, budget) -> {
      ObjectNode map = Json.object();
      for (int i = 0; i < keys.size(); i++) {
        map.set(keys.get(i).fill(values, budget), parts.get(i).fill(values, budget));
      }
      return map;
    };
  }

  private static JsonNode unquoted(String text, boolean mayBeStructure, Budget budget) {
    if (!mayBeStructure && (text.startsWith("{") || text.startsWith("["))) {
      return TextNode.valueOf(text);
    }
    JsonNode enclosed = enclosed(text, budget);
    if (enclosed == null) {
      return YamlText.plainScalar(text);
    }
    // `"a": "b"` is a map without brackets.
    return mayBeStructure || !enclosed.isContainerNode() ? enclosed : TextNode.valueOf(text);
  }

  private static @Nullable JsonNode enclosed(String text, Budget budget) {
    int opening = text.length() < 2 ? -1 : "{[\"'".indexOf(text.charAt(0));
    if (opening < 0 || text.charAt(text.length() - 1) != "}]\"'".charAt(opening)) {
      return null;
    }
    budget.spend(text.length());
    try {
      // In a list of its own, the text has to be exactly one value.
      JsonNode list = YamlText.parse("[" + text + "]", budget.limits());
      return list.isArray() && list.size() == 1 ? Growth.chargeParsed(list.get(0), budget) : null;
    } catch (EvaluationException e) {
      return null;
    }
  }

  /** A scalar: its own text, with the variable of a number between each two pieces. */
  private record Text(List<String> pieces, List<Integer> variables) {
    static Text of(String marked, int count) {
      List<String> pieces = new ArrayList<>();
      List<Integer> variables = new ArrayList<>();
      String[] words = marked.split(String.valueOf(MARK), -1);
      for (int i = 0; i < words.length; i++) {
        if (i % 2 == 0) {
          pieces.add(words[i]);
          continue;
        }
        Integer variable = Ints.tryParse(words[i]);
        if (variable == null || variable < 0 || variable >= count || i == words.length - 1) {
          throw new EvaluationException("U+E000 cannot be used beside variables");
        }
        variables.add(variable);
      }
      return new Text(pieces, variables);
    }

    boolean mayBeStructure(List<JsonNode> values) {
      return variables.stream()
          .map(values::get)
          .allMatch(value -> value instanceof SerializedText || value instanceof AuthoredText);
    }

    String fill(List<JsonNode> values, Budget budget) {
      if (variables.isEmpty()) {
        return pieces.get(0);
      }
      StringBuilder text = new StringBuilder(pieces.get(0));
      for (int i = 0; i < variables.size(); i++) {
        String value = values.get(variables.get(i)).asText();
        budget.grow(value.length());
        text.append(value).append(pieces.get(i + 1));
      }
      return text.toString();
    }
  }
}
