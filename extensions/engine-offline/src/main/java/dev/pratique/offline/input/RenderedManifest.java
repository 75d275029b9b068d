package dev.pratique.offline.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Position;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A document that a program made from a file. Its lines are not that file's, so it has none. */
record RenderedManifest(JsonNode tree, String file) implements Manifest {
  @Override
  public Position positionOf(String pointer) {
    return Position.of(file, 0, 0);
  }

  /** Returns a filter that gives each document the file that it is said to come from. */
  static UnaryOperator<Manifests> from(Function<Manifest, Optional<String>> origin) {
    return rendered ->
        (limits, documents, problems) ->
            rendered.read(
                limits,
                document ->
                    documents.accept(
                        origin
                            .apply(document)
                            .<Manifest>map(file -> new RenderedManifest(document.tree(), file))
                            .orElse(document)),
                problems);
  }
}
