package dev.pratique.internal.value.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.EvaluationException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes JSON text. It avoids {@code ObjectMapper}, whose start-up costs more than a
 * small run.
 */
public final class JsonText {
  // The callers' limits apply, not the parser's.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .build())
          .build();

  private JsonText() {}

  public static JsonParser parser(byte[] json) throws IOException {
    return FACTORY.createParser(json);
  }

  /** Parses exactly one value; throws {@link EvaluationException} if the text is anything else. */
  public static JsonNode parse(String json, Limits limits) {
    return parse(json.getBytes(UTF_8), limits);
  }

  /**
   * Parses exactly one value; throws {@link EvaluationException} if the bytes are anything else.
   */
  public static JsonNode parse(byte[] json, Limits limits) {
    if (json.length > limits.documentSize()) {
      throw new EvaluationException(
          "the JSON text has more than " + limits.documentSize() + " bytes (limit: documentSize)");
    }
    try (JsonParser parser = parser(json)) {
      JsonNode value = new Reading(parser, limits).read(parser.nextToken(), 1);
      if (parser.nextToken() != null) {
        throw new EvaluationException("invalid JSON: more text follows the value");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw new EvaluationException("invalid JSON: " + e.getOriginalMessage());
    } catch (IOException e) {
      throw new EvaluationException("invalid JSON: " + e.getMessage());
    }
  }

  private static final class Reading {
    private final JsonParser parser;
    private final Limits limits;
    private int values;

    Reading(JsonParser parser, Limits limits) {
      this.parser = parser;
      this.limits = limits;
    }

    private void count() {
      if (++values > limits.documentValues()) {
        throw new EvaluationException(
            "the JSON text has more than "
                + limits.documentValues()
                + " keys and values (limit: documentValues)");
      }
    }

    JsonNode read(@Nullable JsonToken token, int depth) throws IOException {
      count();
      if (token == null) {
        throw new EvaluationException("invalid JSON: unexpected end of the text");
      }
      if (token.isStructStart() && depth > limits.depth()) {
        throw new EvaluationException(
            "the JSON text nests deeper than " + limits.depth() + " levels (limit: depth)");
      }
      return switch (token) {
        case START_OBJECT -> {
          ObjectNode object = Json.object();
          for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            count();
            object.set(name, read(parser.nextToken(), depth + 1));
          }
          yield object;
        }
        case START_ARRAY -> {
          ArrayNode array = Json.array();
          for (JsonToken next = parser.nextToken();
              next != JsonToken.END_ARRAY;
              next = parser.nextToken()) {
            array.add(read(next, depth + 1));
          }
          yield array;
        }
        case VALUE_STRING -> TextNode.valueOf(parser.getText());
        case VALUE_NUMBER_INT ->
            parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                ? JsonNodeFactory.instance.numberNode(parser.getBigIntegerValue())
                : Json.number(parser.getLongValue());
        case VALUE_NUMBER_FLOAT -> DoubleNode.valueOf(parser.getDoubleValue());
        case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(token == JsonToken.VALUE_TRUE);
        default -> NullNode.getInstance();
      };
    }
  }

  /** Returns compact JSON with the keys in the tree's order. */
  public static String write(JsonNode value) {
    return new String(bytes(value), UTF_8);
  }

  /** Returns the start of the compact JSON, at a cost that does not grow with the value. */
  public static String abbreviated(JsonNode value, int longest) {
    StringBuilder text = new StringBuilder();
    appendUpTo(longest, value, text);
    return text.length() <= longest ? text.toString() : text.substring(0, longest) + "...";
  }

  private static void appendUpTo(int longest, JsonNode value, StringBuilder text) {
    if (!value.isContainerNode()) {
      boolean isLong = value.isTextual() && value.textValue().length() > longest;
      text.append(
          write(isLong ? TextNode.valueOf(value.textValue().substring(0, longest)) : value));
      return;
    }
    text.append(value.isArray() ? '[' : '{');
    Iterator<String> keys = value.fieldNames();
    String separator = "";
    for (JsonNode child : value) {
      if (text.length() > longest) {
        return;
      }
      text.append(separator);
      separator = ",";
      if (keys.hasNext()) {
        appendUpTo(longest, TextNode.valueOf(keys.next()), text);
        text.append(':');
      }
      appendUpTo(longest, child, text);
    }
    text.append(value.isArray() ? ']' : '}');
  }

  /** Returns compact JSON in UTF-8. */
  public static byte[] bytes(JsonNode value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
      write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static void write(JsonNode value, JsonGenerator out) throws IOException {
    switch (value.getNodeType()) {
      case OBJECT -> {
        out.writeStartObject();
        for (Map.Entry<String, JsonNode> field : value.properties()) {
          out.writeFieldName(field.getKey());
          write(field.getValue(), out);
        }
        out.writeEndObject();
      }
      case ARRAY -> {
        out.writeStartArray();
        for (JsonNode element : value) {
          write(element, out);
        }
        out.writeEndArray();
      }
      case NUMBER -> out.writeNumber(value.asText());
      case BOOLEAN -> out.writeBoolean(value.booleanValue());
      case NULL, MISSING -> out.writeNull();
      default -> out.writeString(value.asText());
    }
  }
}
