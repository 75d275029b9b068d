package dev.pratique.offline.internal.resource;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.Position;

/** A document whose fields all have the position of the document itself. */
public record CoarseManifest(JsonNode tree, Position position) implements Manifest {
  @Override
  public Position positionOf(String pointer) {
    return position;
  }
}
