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

/**
 * The text of one document, with line feeds, not yet parsed.
 *
 * @param anchors what its aliases refer to in earlier items of its list
 * @param list the envelope of the long list that it was cut out of
 * @param mayBeSeveral whether it can still turn out to be JSON objects in a row
 */
record DocumentText(
    String text,
    Origin origin,
    Map<String, Anchor> anchors,
    boolean unpacksLists,
    @Nullable JsonNode list,
    boolean mayBeSeveral)
    implements DocumentPart {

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

  /** An escape, a {@code !!binary} tag, an alias or a list's kind can bring in any word. */
  @Override
  public boolean mayContain(String word) {
    return text.contains(word)
        || text.indexOf('\\') >= 0
        || text.contains("binary")
        || !anchors.isEmpty()
        || (list != null && list.path("kind").asText().contains(word));
  }
}
