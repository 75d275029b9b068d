package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The functions that assertion trees have besides Kyverno's, which win where a name is shared. */
final class CommunityFunctions {
  private CommunityFunctions() {}

  /** Returns null if the function is none of these. */
  static @Nullable ExpressionNode call(String name, List<ExpressionNode> arguments) {
    Definition definition = find(name, arguments.size());
    if (definition == null) {
      return null;
    }
    return definition.signature().arityViolated(arguments.size())
        ? new CallNode.Flawed("invalid arity for the function '" + name + "'", arguments)
        : new CallNode(definition.signature(), definition.function(), arguments);
  }

  private static @Nullable Definition find(String name, int given) {
    return switch (name) {
      case "at" -> Definition.of(name, "array, number", CommunityFunctions::at);
      case "concat" ->
          Definition.of(name, "string, string", in -> in.result(in.text(0) + in.text(1)));
      case "find_first", "find_last" ->
          Definition.of(
              name,
              "string, string" + optional(", number", 2, given - 2),
              CommunityFunctions::position);
      case "from_items" -> Definition.of(name, "array", CommunityFunctions::fromItems);
      case "group_by" -> Definition.of(name, "array, expression", CommunityFunctions::groupBy);
      case "json_parse" ->
          Definition.of(
              name,
              "string",
              in ->
                  Growth.chargeParsed(
                      JsonText.parse(in.text(0), in.budget().limits()), in.budget()));
      case "lower" ->
          Definition.of(name, "string", in -> in.result(in.text(0).toLowerCase(Locale.ROOT)));
      case "upper" ->
          Definition.of(name, "string", in -> in.result(in.text(0).toUpperCase(Locale.ROOT)));
      case "pad_left", "pad_right" ->
          Definition.of(
              name, "string, number" + optional(", string", 1, given - 2), CommunityFunctions::pad);
      case "trim_left", "trim_right" ->
          Definition.of(
              name, "string" + optional(", string", 1, given - 1), CommunityFunctions::trim);
      case "wildcard" ->
          Definition.of(
              name,
              "string, string",
              in -> BooleanNode.valueOf(Wildcard.matches(in.text(0), in.text(1), in.budget())));
      case "zip" -> Definition.of(name, "array...", CommunityFunctions::zip);
      default -> null;
    };
  }

  private static String optional(String parameter, int most, int given) {
    return parameter.repeat(Math.max(0, Math.min(most, given)));
  }

  private static JsonNode at(Arguments in) {
    JsonNode element = Numbers.isWhole(in.number(1)) ? in.get(0).get((int) in.number(1)) : null;
    if (element == null) {
      throw in.error("the index is not in the array");
    }
    return element;
  }

  private static JsonNode position(Arguments in) {
    String text = in.text(0);
    int from = in.values().size() > 2 ? offset(text, in.number(2)) : 0;
    int to = in.values().size() > 3 ? offset(text, in.number(3)) : text.length();
    String part = text.substring(from, Math.max(from, to));
    in.budget().spend((long) part.length() * in.text(1).length() / 16);
    int found =
        in.function().equals("find_first")
            ? part.indexOf(in.text(1))
            : part.lastIndexOf(in.text(1));
    return found < 0 || in.text(1).isEmpty()
        ? NullNode.getInstance()
        : Json.number(text.codePointCount(0, from + found));
  }

  private static int offset(String text, double codePoints) {
    int length = text.codePointCount(0, text.length());
    return text.offsetByCodePoints(0, (int) Math.max(0, Math.min(length, codePoints)));
  }

  private static JsonNode fromItems(Arguments in) {
    in.budget().grow(32L * in.get(0).size());
    ObjectNode object = Json.object();
    for (JsonNode pair : in.get(0)) {
      if (!pair.isArray() || pair.size() != 2 || !pair.get(0).isTextual()) {
        throw in.error("each item must be a pair of a string and a value");
      }
      object.set(pair.get(0).textValue(), pair.get(1));
    }
    return object;
  }

  private static JsonNode groupBy(Arguments in) {
    in.budget().grow(48L * in.get(0).size());
    ObjectNode groups = Json.object();
    for (JsonNode element : in.get(0)) {
      String key = in.values().get(1).expression().search(element).textValue();
      if (key == null) {
        throw in.error("the expression must give a string");
      }
      (groups.get(key) instanceof ArrayNode group ? group : groups.putArray(key)).add(element);
    }
    return groups;
  }

  private static JsonNode pad(Arguments in) {
    String text = in.text(0);
    String filler = in.values().size() > 2 ? in.text(2) : " ";
    if (in.number(1) < 0 || !Numbers.isWhole(in.number(1)) || filler.codePoints().count() != 1) {
      throw in.error("it needs a whole width and one character to pad with");
    }
    int missing = Math.max(0, (int) in.number(1) - text.codePointCount(0, text.length()));
    in.budget().grow(missing);
    String padding = filler.repeat(missing);
    return in.result(in.function().equals("pad_left") ? padding + text : text + padding);
  }

  private static JsonNode trim(Arguments in) {
    boolean named = in.values().size() > 1 && !in.text(1).isEmpty();
    CharMatcher cut = named ? CharMatcher.anyOf(in.text(1)) : CharMatcher.whitespace();
    return in.result(
        in.function().equals("trim_left")
            ? cut.trimLeadingFrom(in.text(0))
            : cut.trimTrailingFrom(in.text(0)));
  }

  private static JsonNode zip(Arguments in) {
    int length = in.values().stream().mapToInt(list -> list.value().size()).min().orElse(0);
    in.search().noteRepetition();
    in.budget().grow(length * (48L + 8L * in.values().size()));
    ArrayNode rows = Json.array();
    for (int i = 0; i < length; i++) {
      ArrayNode row = rows.addArray();
      for (int list = 0; list < in.values().size(); list++) {
        row.add(in.get(list).get(i));
      }
    }
    return rows;
  }
}
