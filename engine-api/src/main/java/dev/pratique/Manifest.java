package dev.pratique;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * One document, and where its fields were written. Immutable, provided that its tree is left
 * unchanged.
 */
public interface Manifest {
  /** Returns the content. */
  JsonNode tree();

  /** Returns where the document starts. */
  default Position position() {
    return positionOf("");
  }

  /**
   * Returns where the field with this JSON Pointer is named or, if the document lacks it, its
   * nearest ancestor.
   */
  Position positionOf(String pointer);
}
