package dev.pratique.internal.value.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds trees from Jackson's tokens, within an allowance. */
public final class JsonReader {
  private final JsonParser parser;
  private final Allowance allowance;
  private final @Nullable Function<String, JsonNode> numbers;

  private final byte @Nullable [] source;

  /**
   * Keeps numbers as they are written: {@code 1.0} is a double.
   *
   * @param source the UTF-8 that the parser reads, if what is seldom read is to be deferred
   */
  JsonReader(JsonParser parser, Allowance allowance, byte @Nullable [] source) {
    this.parser = parser;
    this.allowance = allowance;
    this.numbers = null;
    this.source = source;
  }

  /** Takes the function that gives a number's text its value. */
  public JsonReader(JsonParser parser, Allowance allowance, Function<String, JsonNode> numbers) {
    this.parser = parser;
    this.allowance = allowance;
    this.numbers = numbers;
    this.source = null;
  }

  /** Reads the value that starts at the parser's current token. */
  public JsonNode read() throws IOException {
    return read(parser.currentToken(), 1);
  }

  private JsonNode read(@Nullable JsonToken token, int depth) throws IOException {
    if (token == null) {
      throw new JsonParseException(parser, "unexpected end of the text");
    }
    allowance.countValue();
    return switch (token) {
      case START_OBJECT -> object(depth);
      case START_ARRAY -> array(depth);
      case VALUE_STRING -> TextNode.valueOf(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          numbers == null ? number() : numbers.apply(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(token == JsonToken.VALUE_TRUE);
      default -> NullNode.getInstance();
    };
  }

  private JsonNode object(int depth) throws IOException {
    allowance.checkDepth(depth);
    ObjectNode object = Json.object();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      allowance.countValue();
      JsonToken token = parser.nextToken();
      object.set(
          name,
          token == JsonToken.START_OBJECT && source != null && isSeldomRead(name)
              ? DeferredFields.skip(parser, source, allowance, depth + 1)
              : read(token, depth + 1));
    }
    return object;
  }

  /** In a review these are two thirds of an update, and few policies look at either. */
  private static boolean isSeldomRead(String key) {
    return key.equals("fieldsV1") || key.equals("oldObject");
  }

  private JsonNode array(int depth) throws IOException {
    allowance.checkDepth(depth);
    ArrayNode array = Json.array();
    for (JsonToken next = parser.nextToken();
        next != JsonToken.END_ARRAY;
        next = parser.nextToken()) {
      array.add(read(next, depth + 1));
    }
    return array;
  }

  private JsonNode number() throws IOException {
    return switch (parser.getNumberType()) {
      case INT, LONG -> Json.number(parser.getLongValue());
      case BIG_INTEGER -> JsonNodeFactory.instance.numberNode(parser.getBigIntegerValue());
      default -> DoubleNode.valueOf(parser.getDoubleValue());
    };
  }
}
