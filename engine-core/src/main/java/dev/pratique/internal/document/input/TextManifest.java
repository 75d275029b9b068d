package dev.pratique.internal.document.input;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Position;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.document.WrittenText;
import dev.pratique.internal.document.yaml.ScalarOffsets;
import dev.pratique.internal.document.yaml.ValueOffsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A document that keeps its text, and reads it again when first asked for a position. */
final class TextManifest implements Manifest, WrittenText {
  @SuppressWarnings("ArrayRecordComponent")
  private record Index(ValueOffsets root, int[] lineStarts) {}

  private final JsonNode tree;
  private final DocumentText source;
  private final Limits limits;
  private volatile @Nullable Index index;

  TextManifest(JsonNode tree, DocumentText source, Limits limits) {
    this.tree = tree;
    this.source = source;
    this.limits = limits;
  }

  @Override
  public JsonNode tree() {
    return tree;
  }

  @Override
  public Position position() {
    String text = source.text();
    int line = 0;
    int lineStart = 0;
    boolean isComment = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      isComment |= c == '#';
      if (c == '\n') {
        line++;
        lineStart = i + 1;
        isComment = false;
      } else if (!isComment && c != ' ' && c != '\t') {
        return positionAt(line, i - lineStart);
      }
    }
    return positionAt(0, 0);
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
    return positionAt(ScalarOffsets.inSource(source.text(), start, value.textValue(), offset));
  }

  @Override
  public Optional<String> line(int number) {
    int line = number - source.origin().line();
    int[] starts = index().lineStarts;
    if (line < 0 || line >= starts.length) {
      return Optional.empty();
    }
    String text = source.text();
    int end = line + 1 < starts.length ? starts[line + 1] - 1 : text.length();
    int indent = line == 0 ? source.origin().column() : 0;
    return Optional.of(" ".repeat(indent) + text.substring(starts[line], end));
  }

  @Override
  public List<String> leadingComments() {
    return source
        .text()
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .takeWhile(line -> line.startsWith("#"))
        .toList();
  }

  private ValueOffsets find(String pointer) {
    ValueOffsets found = index().root;
    for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
      ValueOffsets child = found.children().get(rest.getMatchingProperty());
      if (child == null) {
        break;
      }
      found = child;
    }
    return found;
  }

  private Position positionAt(int offset) {
    int[] starts = index().lineStarts;
    int found = Arrays.binarySearch(starts, offset);
    int line = found >= 0 ? found : -found - 2;
    return positionAt(line, offset - starts[line]);
  }

  private Position positionAt(int line, int column) {
    Origin origin = source.origin();
    return Position.of(
        origin.file(), origin.line() + line, (line == 0 ? origin.column() : 0) + column + 1);
  }

  private Index index() {
    Index known = index;
    if (known == null) {
      known = new Index(offsets(), lineStarts(source.text()));
      index = known;
    }
    return known;
  }

  private ValueOffsets offsets() {
    try {
      return source.yamlReader(limits).offsets();
    } catch (UnreadableException e) {
      // A few JSON texts are not YAML, such as those with very long keys.
      return new ValueOffsets(0);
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
