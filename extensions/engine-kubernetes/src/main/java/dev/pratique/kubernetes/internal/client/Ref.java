package dev.pratique.kubernetes.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.spi.ApiResource;

/** Names a resource. The namespace is empty for a cluster-scoped one. */
public record Ref(String apiVersion, String kind, String namespace, String name) {
  public static Ref of(JsonNode resource) {
    return new Ref(
        resource.path("apiVersion").asText(),
        resource.path("kind").asText(),
        Trees.metadata(resource, "namespace"),
        Trees.metadata(resource, "name"));
  }

  public Ref withName(String name) {
    return new Ref(apiVersion, kind, namespace, name);
  }

  public Ref withNamespace(String namespace) {
    return new Ref(apiVersion, kind, namespace, name);
  }

  public boolean hasKind(ApiResource resource) {
    return kind.equals(resource.kind()) && apiVersion.equals(resource.apiVersion());
  }

  @Override
  public String toString() {
    return kind + " " + (namespace.isEmpty() ? name : namespace + "/" + name);
  }
}
