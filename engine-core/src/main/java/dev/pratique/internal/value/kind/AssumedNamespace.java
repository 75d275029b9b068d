package dev.pratique.internal.value.kind;

import com.fasterxml.jackson.databind.node.TextNode;

/** A namespace that was filled in for a resource, and so is no sign that its kind has one. */
public final class AssumedNamespace extends TextNode {
  private static final long serialVersionUID = 1L;

  public AssumedNamespace(String name) {
    super(name);
  }
}
