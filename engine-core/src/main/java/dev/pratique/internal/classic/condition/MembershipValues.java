package dev.pratique.internal.classic.condition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.classic.model.TextPatternSyntax;
import dev.pratique.internal.classic.validate.pattern.TextPattern;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The value of a membership operator, read as the texts that a key may be among. Immutable. */
final class MembershipValues {
  /** How the value was written. */
  enum Form {
    LIST,
    /** A text that holds a JSON list of strings. */
    JSON_LIST,
    /** A text such as {@code 1-10}. */
    RANGE,
    /** Any other text that is not JSON. */
    WORD,
    /** A text that holds other JSON, such as {@code 1} or {@code true}. */
    OTHER_JSON,
    NUMBER_OR_BOOLEAN,
    /** A map or null. */
    UNUSABLE
  }

  private record Index(Set<String> texts, List<Wildcard> wildcards) {}

  private record Range(TextPattern inside, TextPattern outside) {}

  final Form form;
  final JsonNode source;
  private final JsonNode list;
  private final @Nullable Range range;
  private final @Nullable Index index;

  private MembershipValues(
      Form form, JsonNode source, JsonNode list, @Nullable Range range, @Nullable Index index) {
    this.form = form;
    this.source = source;
    this.list = list;
    this.range = range;
    this.index = index;
  }

  static MembershipValues of(JsonNode value) {
    if (value instanceof ArrayNode) {
      return new MembershipValues(Form.LIST, value, value, null, null);
    }
    ArrayNode alone = Json.array().add(value);
    if (!value.isTextual()) {
      Form form = value.isNumber() || value.isBoolean() ? Form.NUMBER_OR_BOOLEAN : Form.UNUSABLE;
      return new MembershipValues(form, value, alone, null, null);
    }
    String text = value.textValue();
    if (TextPatternSyntax.isRange(text)) {
      int dash = text.indexOf('-', 1);
      String negated = text.substring(0, dash) + "!" + text.substring(dash);
      Range range = new Range(TextPattern.of(text), TextPattern.of(negated));
      return new MembershipValues(Form.RANGE, value, alone, range, null);
    }
    ArrayNode listed = Json.array();
    Form form = readJson(text.strip(), listed);
    return new MembershipValues(form, value, form == Form.JSON_LIST ? listed : alone, null, null);
  }

  private static Form readJson(String text, ArrayNode strings) {
    if (text.equals("null")) {
      return Form.JSON_LIST;
    }
    if (text.equals("true") || text.equals("false") || isJsonNumber(text)) {
      return Form.OTHER_JSON;
    }
    if (text.isEmpty() || "[{\"".indexOf(text.charAt(0)) < 0) {
      return Form.WORD;
    }
    try (JsonParser parser = JsonText.parser(text.getBytes(UTF_8))) {
      boolean onlyStrings = parser.nextToken() == JsonToken.START_ARRAY;
      if (!onlyStrings) {
        parser.skipChildren();
      }
      while (!parser.getParsingContext().inRoot()) {
        JsonToken token = parser.nextToken();
        if (token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NULL) {
          strings.add(parser.getValueAsString(""));
        } else {
          onlyStrings &= token == JsonToken.END_ARRAY;
        }
      }
      return parser.nextToken() != null
          ? Form.WORD
          : onlyStrings ? Form.JSON_LIST : Form.OTHER_JSON;
    } catch (JsonProcessingException e) {
      return Form.WORD;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isJsonNumber(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int end = GoNumbers.endOfDigits(text, start);
    return end > start
        && (text.charAt(start) != '0' || end == start + 1)
        && (end == text.length() || ".eE".indexOf(text.charAt(end)) >= 0)
        && (!text.startsWith(".", end) || GoNumbers.endOfDigits(text, end + 1) > end + 1)
        && text.indexOf('_') < 0
        && GoNumbers.parseDouble(text) != null;
  }

  /** Returns the text by which a key or a candidate is compared. */
  static String text(JsonNode value) {
    if (value instanceof TextNode text) {
      return text.textValue();
    }
    return value.isFloatingPointNumber()
        ? GoNumbers.json(value.doubleValue())
        : GoText.value(value);
  }

  /** Returns the same candidates, prepared for many look-ups. */
  MembershipValues indexed() {
    if (index != null) {
      return this;
    }
    Index built = new Index(new HashSet<>(), new ArrayList<>());
    for (JsonNode element : list) {
      String text = text(element);
      if (built.texts.add(text) && Wildcard.isPattern(text)) {
        built.wildcards.add(Wildcard.of(text));
      }
    }
    return new MembershipValues(form, source, list, range, built);
  }

  boolean areAllStrings() {
    for (JsonNode element : list) {
      if (!element.isTextual()) {
        return false;
      }
    }
    return true;
  }

  boolean containExactly(String key) {
    return requireNonNull(indexed().index).texts.contains(key);
  }

  /** Returns whether the key is in the range, or fits a candidate. Either may be a wildcard. */
  boolean contain(String key, Budget budget) {
    if (range != null) {
      return range.inside.matches(TextNode.valueOf(key), budget);
    }
    if (index != null) {
      if (index.texts.contains(key)) {
        return true;
      }
      budget.spend(index.wildcards.size());
      for (int i = 0; i < index.wildcards.size(); i++) {
        if (index.wildcards.get(i).matches(key, budget)) {
          return true;
        }
      }
      if (!Wildcard.isPattern(key)) {
        return false;
      }
    }
    budget.spend(list.size());
    for (int i = 0; i < list.size(); i++) {
      String candidate = text(list.get(i));
      if (candidate.equals(key)
          || Wildcard.matches(candidate, key, budget)
          || Wildcard.matches(key, candidate, budget)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns whether the key is not contained. One that is no amount is not outside a range either.
   */
  boolean exclude(String key, Budget budget) {
    return range == null
        ? !contain(key, budget)
        : range.outside.matches(TextNode.valueOf(key), budget);
  }
}
