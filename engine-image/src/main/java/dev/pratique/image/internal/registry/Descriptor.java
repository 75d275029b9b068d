package dev.pratique.image.internal.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.internal.value.json.Json;

/** A manifest's pointer to other content. */
public record Descriptor(JsonNode json) {
  public Digest digest() {
    return Digest.parse(Json.text(json, "digest"));
  }

  public String mediaType() {
    return Json.text(json, "mediaType");
  }

  /** Returns an annotation; empty if it is absent. */
  public String annotation(String name) {
    return Json.text(json.path("annotations"), name);
  }

  long size() {
    return Documents.count(json, "size");
  }

  String artifactType() {
    return Json.text(json, "artifactType");
  }
}
