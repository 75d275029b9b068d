package dev.pratique.offline.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.offline.internal.file.Chunks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A file that nobody named, but that lies in a folder of resources. It may be anything else: a
 * chart's values, a tool's settings, a JSON Patch.
 */
final class FoundFile implements Chunks.Source {
  private static final Pattern SIGN_OF_RESOURCE =
      Pattern.compile("\\b(apiVersion|kind)[\"']?\\s*:");

  private final Path file;
  private final Consumer<Path> leftOut;

  FoundFile(Path file, Consumer<Path> leftOut) {
    this.file = file;
    this.leftOut = leftOut;
  }

  /** Searches a file of any size for a short ASCII pattern, be it saved as UTF-8 or UTF-16. */
  static boolean contains(Path file, Pattern pattern) {
    try (InputStream in = Files.newInputStream(file)) {
      String text = "";
      for (byte[] block = in.readNBytes(8192); block.length > 0; block = in.readNBytes(8192)) {
        text =
            text.substring(Math.max(0, text.length() - 64))
                + new String(block, ISO_8859_1).replace("\0", "");
        if (pattern.matcher(text).find()) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      return true;
    }
  }

  @Override
  public void cut(Limits limits, Consumer<Chunks.Chunk> chunks) {
    Supplier<Boolean> mayHoldResources = Suppliers.memoize(() -> contains(file, SIGN_OF_RESOURCE));
    UnaryOperator<Manifests> resourcesOnly =
        all ->
            (within, documents, problems) ->
                all.filter(this::keeps)
                    .read(
                        within,
                        documents,
                        problem -> {
                          if (mayHoldResources.get()) {
                            problems.accept(problem);
                          } else {
                            leftOut.accept(file);
                          }
                        });
    Chunks.cut(Manifests.of(file), limits, chunk -> chunks.accept(chunk.through(resourcesOnly)));
  }

  private boolean keeps(Manifest document) {
    boolean isResource = isMeantAsResource(document.tree());
    if (!isResource) {
      leftOut.accept(file);
    }
    return isResource;
  }

  // A resource that lacks one of these fields has to be reported, so any two of them count.
  private static boolean isMeantAsResource(JsonNode tree) {
    if (tree.isArray()) {
      return tree.path(0).has("apiVersion") && tree.path(0).has("kind");
    }
    int signs = 0;
    for (String field : List.of("apiVersion", "kind", "metadata", "spec")) {
      signs += tree.has(field) ? 1 : 0;
    }
    return signs >= 2
        || (signs == 1 && tree.has("items") && (!tree.has("metadata") || listsResources(tree)));
  }

  // Many other files have `items` and `metadata` too, such as a feed or a page of search results.
  private static boolean listsResources(JsonNode tree) {
    for (JsonNode item : tree.path("items")) {
      if (item.has("apiVersion") || item.path("metadata").has("name") || isMeantAsResource(item)) {
        return true;
      }
    }
    return false;
  }
}
