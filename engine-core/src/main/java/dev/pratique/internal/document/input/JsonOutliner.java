package dev.pratique.internal.document.input;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Limits;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.document.yaml.Outline;
import dev.pratique.internal.document.yaml.Span;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.json.Allowance;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonReader;
import dev.pratique.internal.value.json.JsonText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Outlines the JSON objects that a text starts with, up to the first that is not JSON. */
final class JsonOutliner {
  record Value(Span span, Outline outline) {}

  private final MeteredReader text;
  private final JsonParser parser;
  private final int length;
  private final Limits limits;
  private Span rest;

  JsonOutliner(MeteredReader text, int length, Limits limits) throws IOException {
    this.text = text;
    this.parser = JsonText.parser(text);
    this.length = length;
    this.limits = limits;
    this.rest = new Span(0, length, 0, 0, Map.of());
  }

  /** Returns the text from the first object that {@link #next} did not give. It may be YAML. */
  Span rest() {
    return rest;
  }

  @Nullable Value next() throws IOException {
    try {
      if (rest.start() == 0) {
        parser.nextToken();
      }
      if (parser.currentToken() != JsonToken.START_OBJECT) {
        return null;
      }
      JsonLocation start = parser.currentTokenLocation();
      Outline outline = outline();
      Span span = spanTo(start, offset());
      JsonToken following = parser.nextToken();
      if (following != null && following != JsonToken.START_OBJECT) {
        return null;
      }
      rest =
          following == null
              ? new Span(length, length, 0, 0, Map.of())
              : spanTo(parser.currentTokenLocation(), length);
      return new Value(span, outline);
    } catch (JsonProcessingException | UnreadableException leftToYaml) {
      return null;
    }
  }

  private Outline outline() throws IOException {
    text.restart();
    JsonReader fields = YamlText.jsonReader(parser, limits);
    ObjectNode envelope = Json.object();
    List<Span> items = new ArrayList<>();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      boolean isArray = parser.nextToken() == JsonToken.START_ARRAY;
      if (key.equals("items")) {
        items.clear();
      }
      envelope.set(key, isArray && key.equals("items") ? outlineItems(items) : fields.read());
    }
    return new Outline(envelope, items);
  }

  private JsonNode outlineItems(List<Span> items) throws IOException {
    Allowance ofList = UnreadableException.allowance(limits);
    ArrayNode first = Json.array();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      ofList.countValue();
      text.restart();
      JsonLocation start = parser.currentTokenLocation();
      JsonNode item = YamlText.jsonReader(parser, limits).read();
      items.add(spanTo(start, offset()));
      if (first.isEmpty() && !item.isNull()) {
        first.add(item);
      }
    }
    text.restart();
    return first;
  }

  private int offset() {
    return (int) parser.currentLocation().getCharOffset();
  }

  private static Span spanTo(JsonLocation start, int end) {
    return new Span(
        (int) start.getCharOffset(), end, start.getLineNr() - 1, start.getColumnNr() - 1, Map.of());
  }
}
