package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;

/**
 * The {@code metadata} of a document.
 *
 * @param namespace as written; empty if there is none
 */
public record Metadata(Field name, String namespace, Field labels, Field annotations) {
  static Metadata read(Field document) {
    Field metadata = document.get("metadata");
    return new Metadata(
        metadata.get("name"),
        metadata.get("namespace").text(),
        metadata.get("labels"),
        metadata.get("annotations"));
  }

  /** Returns the namespace that a document of a namespaced kind is in. */
  public String namespaceOrDefault() {
    return namespace.isEmpty() ? "default" : namespace;
  }
}
