package dev.pratique.internal.document.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.CharSource;
import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.document.yaml.Anchor;
import dev.pratique.internal.document.yaml.LikelyCauses;
import dev.pratique.internal.document.yaml.YamlReader;
import dev.pratique.internal.document.yaml.YamlText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The text of one document, with line feeds, not yet parsed. */
final class DocumentText implements DocumentPart {
  private final String text;
  private final Origin origin;
  private final boolean unpacksLists;
  // Whether it can still turn out to be JSON objects in a row.
  private final boolean mayBeSeveral;
  // For an item that was cut out of a long list: the rest of the list, and the anchors it uses.
  private final @Nullable JsonNode list;
  private final Map<String, Anchor> anchors;
  private @Nullable Boolean spellsOutAllWords;

  private DocumentText(
      String text,
      Origin origin,
      Map<String, Anchor> anchors,
      boolean unpacksLists,
      @Nullable JsonNode list,
      boolean mayBeSeveral) {
    this.text = text;
    this.origin = origin;
    this.anchors = anchors;
    this.unpacksLists = unpacksLists;
    this.list = list;
    this.mayBeSeveral = mayBeSeveral;
  }

  static DocumentText ofOne(String text, Origin origin, boolean unpacksLists) {
    return new DocumentText(text, origin, Map.of(), unpacksLists, null, false);
  }

  static DocumentText of(String text, Origin origin, boolean unpacksLists) {
    return new DocumentText(text, origin, Map.of(), unpacksLists, null, true);
  }

  static DocumentText item(String text, Origin origin, Map<String, Anchor> anchors, JsonNode list) {
    return new DocumentText(text, origin, anchors, true, list, false);
  }

  @Override
  public void read(Limits limits, Consumer<Manifest> documents, Consumer<Diagnostic> problems) {
    JsonNode tree;
    try {
      tree = YamlText.asJson(text, limits);
      if (tree == null && !(mayBeSeveral && YamlText.startsLikeJson(text))) {
        tree = yamlReader(limits).document();
      }
    } catch (UnreadableException fault) {
      problems.accept(LikelyCauses.explain(fault, text).in(origin.file(), origin.line()));
      return;
    }
    if (tree == null) {
      readSeveral(limits, documents, problems);
    } else if (!unpacksLists) {
      documents.accept(new TextManifest(tree, this, limits));
    } else if (!tree.isNull()) {
      Manifest manifest = new TextManifest(tree, this, limits);
      ResourceLists.unpack(
          list == null ? manifest : ListItem.of(manifest, "", tree, list), documents, problems);
    }
  }

  private void readSeveral(
      Limits limits, Consumer<Manifest> documents, Consumer<Diagnostic> problems) {
    Consumer<DocumentPart> parts = part -> part.read(limits, documents, problems);
    try {
      new CompoundText(CharSource.wrap(text), text.length(), origin, limits, unpacksLists, parts)
          .split();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  YamlReader yamlReader(Limits limits) {
    return new YamlReader(text, origin.column(), anchors, limits);
  }

  @Override
  public int textSize() {
    return text.length();
  }

  @Override
  public boolean mayContain(String word) {
    if (spellsOutAllWords == null) {
      spellsOutAllWords = anchors.isEmpty() && !hasEncodedLetters(text);
    }
    return !spellsOutAllWords
        || text.contains(word)
        || (list != null && list.path("kind").asText().contains(word));
  }

  /** Looks for a tag, which may be {@code !!binary}, and for escapes that give or join letters. */
  private static boolean hasEncodedLetters(String text) {
    return hasPair(text, '!', "!<") || hasPair(text, '\\', "xuU\n");
  }

  private static boolean hasPair(String text, char first, String seconds) {
    for (int i = text.indexOf(first);
        i >= 0 && i + 1 < text.length();
        i = text.indexOf(first, i + 1)) {
      if (seconds.indexOf(text.charAt(i + 1)) >= 0) {
        return true;
      }
    }
    return false;
  }

  String text() {
    return text;
  }

  Origin origin() {
    return origin;
  }
}
