package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import java.util.function.Consumer;

/** The text of one document, in UTF-8 with line feeds, not yet parsed. */
final class DocumentText implements Manifests {
  /** What becomes of a document's items. */
  enum Lists {
    FLATTEN,
    KEEP,
    /** The text is a piece of a long list, and may lack its kind. */
    PIECE
  }

  private final String file;
  private final int firstLine;
  private final byte[] bytes;
  private final Lists lists;
  private final Words words;

  DocumentText(String file, int firstLine, byte[] bytes, Lists lists, Words words) {
    this.words = words;
    this.file = file;
    this.firstLine = firstLine;
    this.bytes = bytes;
    this.lists = lists;
  }

  @Override
  public void read(Limits limits, Consumer<Manifest> documents, Consumer<Diagnostic> problems) {
    Manifest manifest;
    try {
      manifest = whole(limits);
    } catch (Refusal e) {
      problems.accept(e.in(file, firstLine));
      return;
    }
    if (lists == Lists.PIECE) {
      ListItem.forEach(manifest, documents);
    } else if (lists == Lists.KEEP) {
      documents.accept(manifest);
    } else if (!manifest.tree().isNull()) {
      ListItem.flatten(manifest, documents);
    }
  }

  @Override
  public int textSize() {
    return bytes.length;
  }

  /** Returns the document as it is, even if it is empty or a list. */
  Manifest whole(Limits limits) {
    return new TextManifest(parse(limits), file, firstLine, bytes, limits);
  }

  private JsonNode parse(Limits limits) {
    JsonNode plain =
        Encodings.isSimple(bytes) ? new BlockParser(bytes, words, limits, false).document() : null;
    return plain != null ? plain : parseAnything(limits);
  }

  private JsonNode parseAnything(Limits limits) {
    String text = Encodings.decode(bytes);
    JsonNode json = startsLikeJson(text) ? JsonParsing.parse(bytes, limits) : null;
    if (json != null) {
      return json;
    }
    Encodings.checkPrintable(text);
    try {
      return new EventParser(forYamlParser(text), limits, false).document();
    } catch (Refusal e) {
      throw Causes.explain(e, text);
    }
  }

  /** Returns a text of the same length, in which JSON is no longer indented with tabs. */
  static String forYamlParser(String text) {
    if (!startsLikeJson(text) || text.indexOf('\t') < 0) {
      return text;
    }
    char[] characters = text.toCharArray();
    boolean isIndent = true;
    for (int i = 0; i < characters.length; i++) {
      char c = characters[i];
      isIndent = c == '\n' || (isIndent && (c == ' ' || c == '\t'));
      characters[i] = isIndent && c == '\t' ? ' ' : c;
    }
    return new String(characters);
  }

  private static boolean startsLikeJson(String text) {
    int start = 0;
    while (start < text.length() && text.charAt(start) <= ' ') {
      start++;
    }
    return text.startsWith("{", start) || text.startsWith("[", start);
  }
}
