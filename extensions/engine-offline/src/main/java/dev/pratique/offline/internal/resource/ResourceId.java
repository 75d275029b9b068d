package dev.pratique.offline.internal.resource;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;

/** What tells one resource from another. The namespace is empty if the resource states none. */
public record ResourceId(String apiVersion, String kind, String namespace, String name) {
  public static ResourceId of(JsonNode resource) {
    JsonNode metadata = resource.path("metadata");
    return new ResourceId(
        Json.text(resource, "apiVersion"),
        Json.text(resource, "kind"),
        Json.text(metadata, "namespace"),
        Json.text(metadata, "name"));
  }

  /**
   * Returns the identity as suites spell it: in {@code default}, whatever the scope of the kind.
   */
  public ResourceId orInDefault() {
    return namespace.isEmpty() ? new ResourceId(apiVersion, kind, "default", name) : this;
  }

  @Override
  public String toString() {
    return (kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name).strip();
  }

  /** Returns whether a cluster could store the resource under this identity. */
  public boolean isComplete() {
    return !apiVersion.isEmpty() && !kind.isEmpty() && !name.isEmpty();
  }
}
