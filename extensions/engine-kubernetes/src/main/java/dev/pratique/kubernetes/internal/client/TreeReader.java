package dev.pratique.kubernetes.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * Reads whatever JSON an API server stores. It allows 10,000 levels, which would overflow the stack
 * of any code that walks the tree, so what lies below {@link #DEEPEST} is kept as raw text. Such a
 * resource is written back whole, and the engine refuses it by its own depth limit.
 */
final class TreeReader {
  static final int DEEPEST = 400;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final byte[] json;
  private final JsonParser parser;

  private TreeReader(byte[] json, JsonParser parser) {
    this.json = json;
    this.parser = parser;
  }

  /** Returns the value in a text; a missing node if it is empty. */
  static JsonNode read(byte[] json) throws IOException {
    try (JsonParser parser = JsonText.parser(json)) {
      return parser.nextToken() == null
          ? MissingNode.getInstance()
          : new TreeReader(json, parser).value(0);
    }
  }

  /** Visits the items of a list, holding one tree at a time, and returns its {@code metadata}. */
  static JsonNode readList(byte[] json, Consumer<ObjectNode> each) throws IOException {
    try (JsonParser parser = JsonText.parser(json)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("a list was expected");
      }
      TreeReader reader = new TreeReader(json, parser);
      JsonNode metadata = MissingNode.getInstance();
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
          while (parser.nextToken() == JsonToken.START_OBJECT) {
            each.accept(reader.object(0));
          }
        } else if (field.equals("metadata")) {
          metadata = reader.value(0);
        } else {
          parser.skipChildren();
        }
      }
      return metadata;
    }
  }

  private JsonNode value(int depth) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isStructStart() && depth >= DEEPEST) {
      return raw();
    }
    return switch (token) {
      case START_OBJECT -> object(depth);
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(value(depth + 1));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? NODES.numberNode(parser.getBigIntegerValue())
              : Json.number(parser.getLongValue());
      case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(token == JsonToken.VALUE_TRUE);
      default -> NODES.nullNode();
    };
  }

  private ObjectNode object(int depth) throws IOException {
    ObjectNode object = NODES.objectNode();
    for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
      parser.nextToken();
      object.set(field, value(depth + 1));
    }
    return object;
  }

  private JsonNode raw() throws IOException {
    int start = (int) parser.currentTokenLocation().getByteOffset();
    parser.skipChildren();
    int end = (int) parser.currentTokenLocation().getByteOffset() + 1;
    return NODES.rawValueNode(new RawValue(new String(json, start, end - start, UTF_8)));
  }
}
