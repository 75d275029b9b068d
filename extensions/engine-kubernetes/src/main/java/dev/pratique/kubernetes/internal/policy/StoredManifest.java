package dev.pratique.kubernetes.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifest;
import dev.pratique.Position;
import dev.pratique.internal.value.json.Json;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;

/**
 * A policy that came from the API server. The lines that its author wrote are gone, so a position
 * names the field: {@code ClusterPolicy/pods#/spec/rules/0/validate}.
 */
record StoredManifest(JsonNode tree) implements Manifest {
  /** Leaves out what changes when only the status does, so that that compiles nothing. */
  static Manifest of(JsonNode stored) {
    ObjectNode document = Json.shallowCopy(stored);
    document.remove("status");
    ObjectNode metadata = Trees.child(document, "metadata").deepCopy();
    document.set("metadata", metadata);
    metadata.remove(List.of("resourceVersion", "managedFields"));
    if (metadata.get("annotations") instanceof ObjectNode annotations) {
      annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
    }
    return new StoredManifest(document);
  }

  @Override
  public Position positionOf(String pointer) {
    return Position.of(PolicyId.of(Ref.of(tree)) + (pointer.isEmpty() ? "" : "#" + pointer), 0, 0);
  }
}
