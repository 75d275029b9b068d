package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a document that is strict JSON, with the numbers that the same text has as YAML. */
final class JsonParsing {
  private final JsonParser parser;
  private final Allowance allowance;

  private JsonParsing(JsonParser parser, Limits limits) {
    this.parser = parser;
    this.allowance = new Allowance(limits);
  }

  /** Returns the value, or null if the text is not JSON; it may still be YAML. */
  static @Nullable JsonNode parse(byte[] text, Limits limits) {
    try (JsonParser parser = JsonText.parser(text)) {
      JsonNode value = new JsonParsing(parser, limits).value(parser.nextToken(), 1);
      return parser.nextToken() == null ? value : null;
    } catch (IOException e) {
      return null;
    }
  }

  private JsonNode value(JsonToken token, int depth) throws IOException {
    allowance.countValue();
    return switch (token) {
      case START_OBJECT -> {
        allowance.checkDepth(depth);
        ObjectNode map = Json.object();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          allowance.countValue();
          map.set(key, value(parser.nextToken(), depth + 1));
        }
        yield map;
      }
      case START_ARRAY -> {
        allowance.checkDepth(depth);
        ArrayNode list = Json.array();
        for (JsonToken next = parser.nextToken();
            next != JsonToken.END_ARRAY;
            next = parser.nextToken()) {
          list.add(value(next, depth + 1));
        }
        yield list;
      }
      case VALUE_STRING -> TextNode.valueOf(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> Scalars.plain(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(token == JsonToken.VALUE_TRUE);
      default -> NullNode.getInstance();
    };
  }
}
