package dev.pratique.internal.value.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Map;

/**
 * Reads and writes JSON text. It avoids {@code ObjectMapper}, whose start-up costs more than a
 * small run.
 */
public final class JsonText {
  // A factory remembers the keys that it has read, so a long text gets one of its own.
  private static final int LONGEST_SHARED = 50_000;
  // Interned keys are found by identity, which saves a fifth of a decision.
  private static final JsonFactory SHARED = factory(true);

  private JsonText() {}

  /** The callers' limits apply, not Jackson's, which refuse a key that a cluster stores. */
  private static JsonFactory factory(boolean internsKeys) {
    StreamReadConstraints.Builder constraints =
        StreamReadConstraints.builder()
            .maxStringLength(Integer.MAX_VALUE)
            .maxNestingDepth(Integer.MAX_VALUE);
    try {
      constraints.maxNameLength(Integer.MAX_VALUE);
    } catch (NoSuchMethodError expected) {
      // The host has Jackson 2.15, which does not limit keys.
    }
    return JsonFactory.builder()
        .streamReadConstraints(constraints.build())
        .configure(JsonFactory.Feature.INTERN_FIELD_NAMES, internsKeys)
        .build();
  }

  private static JsonFactory factoryFor(int length) {
    return length <= LONGEST_SHARED ? SHARED : factory(false);
  }

  public static JsonParser parser(byte[] json) throws IOException {
    return factoryFor(json.length).createParser(json);
  }

  public static JsonParser parser(String json) throws IOException {
    return factoryFor(json.length()).createParser(json);
  }

  /** Returns a parser for a text of any length; the reader has to bound what it gives. */
  public static JsonParser parser(Reader json) throws IOException {
    return factory(false).createParser(json);
  }

  /** As {@link #parse(byte[], Limits)}. */
  public static JsonNode parse(String json, Limits limits) {
    return parse(json.getBytes(UTF_8), limits);
  }

  /**
   * Parses exactly one value.
   *
   * @throws EvaluationException if the bytes are anything else
   * @throws AbortException if they are past a limit
   */
  public static JsonNode parse(byte[] json, Limits limits) {
    return parse(json, limits, false);
  }

  /**
   * Gives and refuses what {@link #parse(byte[], Limits)} does, but builds the old object and the
   * managed fields of an AdmissionReview only once they are read.
   */
  public static JsonNode parseReview(byte[] json, Limits limits) {
    return parse(json, limits, true);
  }

  private static JsonNode parse(byte[] json, Limits limits, boolean defers) {
    Allowance allowance =
        new Allowance(
            limits,
            (predicate, limit) ->
                new AbortException("the JSON text " + predicate + " (limit: " + limit + ")"));
    allowance.checkSize(json.length);
    try (JsonParser parser = parser(json)) {
      parser.nextToken();
      // Jackson also reads UTF-16, in which it counts no bytes.
      boolean canDefer = defers && parser.currentLocation().getByteOffset() >= 0;
      JsonNode value = new JsonReader(parser, allowance, canDefer ? json : null).read();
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

  /** Returns compact JSON with the keys in the tree's order. */
  public static String write(JsonNode value) {
    return new String(bytes(value), UTF_8);
  }

  /** Returns the start of the compact JSON, at a cost that does not grow with the value. */
  public static String abbreviated(JsonNode value, int longest) {
    StringBuilder text = new StringBuilder();
    Writer untilFull =
        new Writer() {
          @Override
          public void write(char[] characters, int start, int count) throws IOException {
            text.append(characters, start, count);
            if (text.length() > longest) {
              throw new IOException("full");
            }
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    try (JsonGenerator out = SHARED.createGenerator(untilFull)) {
      write(value, out);
    } catch (IOException full) {
      return text.substring(0, Math.min(longest, text.length())) + "...";
    }
    return text.toString();
  }

  /** Returns compact JSON in UTF-8. */
  public static byte[] bytes(JsonNode value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    try (JsonGenerator out = SHARED.createGenerator(bytes)) {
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
