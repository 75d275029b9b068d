package dev.pratique.internal.document.yaml;

import static dev.pratique.internal.document.yaml.LineScanner.require;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * Reads the plain block YAML that nearly all manifests are written in, several times faster than
 * SnakeYAML and without loading it. It never reports an error: at an anchor, a tag, a tab, a flow
 * collection over several lines or any mistake it gives up, and {@link EventParser} decides. A
 * differential test holds the two equal.
 */
final class BlockParser {
  private static final int LONGEST_KEY = 1000;

  private final LineScanner in;
  private final Allowance allowance;
  private final boolean recordsPlaces;
  private @Nullable Place place;

  /** Takes a text with no control character but the line feed. Places are offsets in bytes. */
  BlockParser(byte[] text, Words words, Limits limits, boolean recordsPlaces) {
    this.in = new LineScanner(text, words);
    this.allowance = new Allowance(limits);
    this.recordsPlaces = recordsPlaces;
  }

  /** Returns the place of the value that was read last. */
  @Nullable Place place() {
    return place;
  }

  /** Returns the document, or null if it is not of the plain sort. */
  @Nullable JsonNode document() {
    if (in.indent() == LineScanner.END || in.peek() == '.' || (in.peek() == '-' && !in.isAt('-'))) {
      return null;
    }
    try {
      JsonNode value = node(-1, 1);
      return value.isContainerNode() && in.indent() == LineScanner.END ? value : null;
    } catch (LineScanner.Unusual | Refusal e) {
      return null;
    }
  }

  /** Reads a value at a place where a map or a list may start. */
  private JsonNode node(int parentIndent, int depth) {
    if (in.isAt('-')) {
      return list(depth);
    }
    if ("|>[{".indexOf(in.peek()) < 0) {
      int start = in.position();
      int column = in.column();
      in.scalar(false);

      boolean isKey = in.isAt(':');
      in.rewind(start, column);
      if (isKey) {
        return map(depth);
      }
    }
    return inline(parentIndent, depth);
  }

  private JsonNode map(int depth) {
    allowance.checkDepth(depth);
    Place here = begin();
    ObjectNode map = Json.object();
    int column = in.column();
    do {
      int start = in.position();
      String key = key(false);
      map.set(key, in.isAtLineEnd() ? below(column, true, depth + 1) : inline(column, depth + 1));
      if (here != null && place != null) {
        here.add(key, start, place);
      }
    } while (in.indent() == column);
    require(in.indent() < column);
    place = here;
    return map;
  }

  private String key(boolean isInFlow) {
    allowance.countValue();
    int start = in.position();
    int column = in.column();
    String key = Scalars.key(in.scalar(isInFlow));
    int length = in.position() - start;
    require(
        in.isAt(':')
            && length == in.column() - column
            && length < LONGEST_KEY
            && !key.equals("<<"));
    in.skip();
    return key;
  }

  private JsonNode list(int depth) {
    allowance.checkDepth(depth);
    Place here = begin();
    ArrayNode list = Json.array();
    int column = in.column();
    do {
      in.skip();
      list.add(in.isAtLineEnd() ? below(column, false, depth + 1) : node(column, depth + 1));
      if (here != null && place != null) {
        here.addElement(place);
      }
    } while (in.indent() == column && in.isAt('-'));
    require(in.indent() <= column);
    place = here;
    return list;
  }

  /** Reads the value of a key or a dash that has nothing behind it. */
  private JsonNode below(int column, boolean isKey, int depth) {
    int end = in.position();
    in.endLine();
    if (in.indent() > column || (isKey && in.indent() == column && in.isAt('-'))) {
      return node(column, depth);
    }
    allowance.countValue();
    place = recordsPlaces ? new Place(end) : null;
    return NullNode.getInstance();
  }

  private JsonNode inline(int parentIndent, int depth) {
    byte first = in.peek();
    if (first == '[' || first == '{') {
      JsonNode value = flow(depth);
      in.endLine();
      return value;
    }
    int start = in.position();
    place = begin();
    if (first == '|' || first == '>') {
      return in.blockScalar(parentIndent);
    }
    JsonNode value = in.scalar(false);
    in.endLine();
    return in.indent() > parentIndent && first != '"' && first != '\''
        ? in.continuePlain(start, parentIndent)
        : value;
  }

  private JsonNode flow(int depth) {
    Place here = begin();
    byte first = in.peek();
    JsonNode value =
        first == '[' || first == '{' ? collection(first == '{', here, depth) : in.scalar(true);
    place = here;
    return value;
  }

  private JsonNode collection(boolean isMap, @Nullable Place here, int depth) {
    allowance.checkDepth(depth);
    JsonNode collection = isMap ? Json.object() : Json.array();
    in.skip();
    while (in.peek() != (isMap ? '}' : ']')) {
      if (!collection.isEmpty()) {
        require(in.peek() == ',');
        in.skip();
      }
      int start = in.position();
      String key = isMap ? key(true) : Integer.toString(collection.size());
      JsonNode value = flow(depth + 1);
      if (collection instanceof ObjectNode map) {
        map.set(key, value);
      } else {
        ((ArrayNode) collection).add(value);
      }
      if (here != null && place != null) {
        here.add(key, start, place);
      }
    }
    in.skip();
    return collection;
  }

  private @Nullable Place begin() {
    allowance.countValue();
    return recordsPlaces ? new Place(in.position()) : null;
  }
}
