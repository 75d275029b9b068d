package dev.pratique.internal.document;

import dev.pratique.Manifest;
import dev.pratique.Position;
import java.util.List;
import java.util.Optional;

/** A manifest that still has the text that it was read from. */
public interface WrittenText {
  Position positionOf(String pointer, int offset);

  Optional<String> line(int number);

  List<String> leadingComments();

  /** Returns where a character of a text value is, or else where its field is. */
  static Position positionOf(Manifest manifest, String pointer, int offset) {
    return manifest instanceof WrittenText text
        ? text.positionOf(pointer, offset)
        : manifest.positionOf(pointer);
  }

  /** Returns a line of the manifest's file, numbered as positions are, if the manifest has it. */
  static Optional<String> line(Manifest manifest, int number) {
    return manifest instanceof WrittenText text ? text.line(number) : Optional.empty();
  }

  /** Returns the comment lines above a document, each with its {@code #}. */
  static List<String> leadingComments(Manifest manifest) {
    return manifest instanceof WrittenText text ? text.leadingComments() : List.of();
  }
}
