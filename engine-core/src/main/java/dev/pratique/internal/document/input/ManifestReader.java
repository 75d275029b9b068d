package dev.pratique.internal.document.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.document.object.ObjectTrees;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads the one document in whatever a caller passes: a tree, manifest, text, byte array, file, map
 * or model object. Throws {@link InvalidInputException} if that fails, or there is not exactly one.
 */
public final class ManifestReader {
  private static final String TEXT = "<text>";

  private ManifestReader() {}

  /** Returns a resource. In text, a list stands for its items. */
  public static Manifest single(Object document) {
    if (!isText(document)) {
      return converted(document, ObjectTrees::ofResource);
    }
    List<Manifest> resources = new ArrayList<>();
    for (Manifest manifest : documentsIn(document)) {
      if (ResourceLists.isList(manifest.tree())) {
        resources.addAll(new ManifestSources().trees(List.of(manifest)).read());
      } else if (!manifest.tree().isNull()) {
        resources.add(manifest);
      }
    }
    return only(document, resources);
  }

  /** Returns any document as it is, even a list or null. */
  public static Manifest whole(Object document) {
    return isText(document)
        ? only(document, documentsIn(document))
        : converted(document, ObjectTrees::ofPayload);
  }

  private static boolean isText(Object document) {
    return document instanceof CharSequence
        || document instanceof byte[]
        || document instanceof Path;
  }

  private static Manifest converted(Object document, BiFunction<Object, Limits, JsonNode> toTree) {
    if (document instanceof Manifest manifest) {
      return manifest;
    }
    try {
      return new TreeManifest(toTree.apply(document, Limits.defaults()));
    } catch (UnreadableException e) {
      throw new InvalidInputException(List.of(e.in(TreeManifest.NAME, 0)));
    }
  }

  private static List<Manifest> documentsIn(Object text) {
    if (text instanceof byte[] bytes) {
      return documentsIn(TEXT, new UnicodeReader(new ByteArrayInputStream(bytes))).read();
    }
    if (text instanceof Path file) {
      try (InputStream in = Files.newInputStream(file)) {
        return documentsIn(file.toString(), new UnicodeReader(in)).read();
      } catch (IOException e) {
        return Unreadable.file(file.toString(), e).read();
      }
    }
    return documentsIn(TEXT, new StringReader(text.toString())).read();
  }

  private static Manifests documentsIn(String name, Reader text) {
    return (SplittableManifests)
        (limits, parts) -> DocumentSplitter.split(name, text, limits, false, parts);
  }

  private static Manifest only(Object text, List<Manifest> documents) {
    if (documents.size() == 1) {
      return documents.get(0);
    }
    Position position =
        documents.isEmpty()
            ? Position.of(text instanceof Path ? text.toString() : TEXT, 0, 0)
            : documents.get(1).position();
    throw new InvalidInputException(
        List.of(
            Problem.error(
                Code.INVALID_YAML,
                position,
                "one document is needed, but there are " + documents.size(),
                "read several documents with `Manifests`, and make a request of each")));
  }
}
