package dev.pratique.internal.document;

import dev.pratique.Manifest;
import dev.pratique.Position;

/** A manifest that knows where each character of its text values was written. */
public interface CharacterPositions {
  Position positionOf(String pointer, int offset);

  /** Returns where a character of a text value is, or else where its field is. */
  static Position in(Manifest manifest, String pointer, int offset) {
    return manifest instanceof CharacterPositions characters
        ? characters.positionOf(pointer, offset)
        : manifest.positionOf(pointer);
  }
}
