package dev.pratique.internal.value.json;

import com.fasterxml.jackson.databind.node.TextNode;

/**
 * A list or map that was written as JSON during evaluation. Reading it back gives no structure that
 * was not there before, unlike a text that only looks the same.
 */
public final class SerializedText extends TextNode {
  private static final long serialVersionUID = 1L;

  public SerializedText(String json) {
    super(json);
  }
}
