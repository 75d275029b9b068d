package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.Position;

/** A document that never was text. */
record TreeManifest(JsonNode tree) implements Manifest {
  @Override
  public Position positionOf(String pointer) {
    return Position.of("<tree>", 0, 0);
  }
}
