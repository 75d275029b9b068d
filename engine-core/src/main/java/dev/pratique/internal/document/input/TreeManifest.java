package dev.pratique.internal.document.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.Position;

/** A document that never was text. */
record TreeManifest(JsonNode tree) implements Manifest {
  static final String NAME = "<tree>";

  @Override
  public Position positionOf(String pointer) {
    return Position.of(NAME, 0, 0);
  }
}
