package dev.pratique.internal.document.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Position;
import dev.pratique.internal.document.CharacterPositions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A document that keeps its text, and reads it again when first asked for a position. */
final class TextManifest implements Manifest, CharacterPositions {
  @SuppressWarnings("ArrayRecordComponent")
  private record Index(String text, Place root, int[] lineStarts) {}

  private final JsonNode tree;
  private final String file;
  private final int firstLine;
  private final byte[] bytes;
  private final Limits limits;
  private volatile @Nullable Index index;

  TextManifest(JsonNode tree, String file, int firstLine, byte[] bytes, Limits limits) {
    this.tree = tree;
    this.file = file;
    this.firstLine = firstLine;
    this.bytes = bytes;
    this.limits = limits;
  }

  @Override
  public JsonNode tree() {
    return tree;
  }

  @Override
  public Position position() {
    int line = 0;
    int lineStart = 0;
    boolean isComment = false;
    for (int i = 0; i < bytes.length; i++) {
      isComment |= bytes[i] == '#';
      if (bytes[i] == '\n') {
        line++;
        lineStart = i + 1;
        isComment = false;
      } else if (!isComment && bytes[i] != ' ' && bytes[i] != '\t') {
        return Position.of(file, firstLine + line, i - lineStart + 1);
      }
    }
    return Position.of(file, firstLine, 1);
  }

  @Override
  public Position positionOf(String pointer) {
    return pointer.startsWith("/") ? positionAt(find(pointer).name()) : position();
  }

  @Override
  public Position positionOf(String pointer, int offset) {
    JsonNode value = pointer.isEmpty() || pointer.startsWith("/") ? tree.at(pointer) : null;
    if (value == null || !value.isTextual()) {
      return positionOf(pointer);
    }
    int start = find(pointer).start();
    return positionAt(ScalarOffsets.inSource(index().text, start, value.textValue(), offset));
  }

  private Place find(String pointer) {
    Place place = index().root;
    for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
      Place child = place.children().get(rest.getMatchingProperty());
      if (child == null) {
        break;
      }
      place = child;
    }
    return place;
  }

  private Position positionAt(int offset) {
    Index known = index();
    int found = Arrays.binarySearch(known.lineStarts, offset);
    int line = found >= 0 ? found : -found - 2;
    return Position.of(
        file, firstLine + line, known.text.codePointCount(known.lineStarts[line], offset) + 1);
  }

  private Index index() {
    Index known = index;
    if (known == null) {
      String text = new String(bytes, UTF_8);
      known = new Index(text, places(text), lineStarts(text));
      index = known;
    }
    return known;
  }

  private Place places(String text) {
    if (text.length() == bytes.length && Encodings.isSimple(bytes)) {
      BlockParser parser = new BlockParser(bytes, new Words(), limits, true);
      Place root = parser.document() == null ? null : parser.place();
      if (root != null) {
        return root;
      }
    }
    try {
      EventParser parser = new EventParser(DocumentText.forYamlParser(text), limits, true);
      parser.document();
      Place root = parser.place();
      return root != null ? root : new Place(0);
    } catch (Refusal e) {
      // A few JSON texts are not YAML, such as those with very long keys.
      return new Place(0);
    }
  }

  private static int[] lineStarts(String text) {
    int[] starts = new int[64];
    int count = 1;
    for (int end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) {
      starts = count < starts.length ? starts : Arrays.copyOf(starts, 2 * count);
      starts[count++] = end + 1;
    }
    return Arrays.copyOf(starts, count);
  }

  @Override
  public String toString() {
    return position().toString();
  }
}
