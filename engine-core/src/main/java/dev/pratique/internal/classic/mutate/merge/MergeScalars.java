package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.go.GoText;

/** A merge compares keys and conditions by how they are written, whatever their type. */
final class MergeScalars {
  private MergeScalars() {}

  static String text(JsonNode value) {
    return value.isTextual() ? value.textValue() : GoText.json(value);
  }

  /** Returns a number, boolean or null as text, and anything else as it is. */
  static JsonNode quoted(JsonNode value) {
    return value.isTextual() || value.isContainerNode() ? value : TextNode.valueOf(text(value));
  }
}
