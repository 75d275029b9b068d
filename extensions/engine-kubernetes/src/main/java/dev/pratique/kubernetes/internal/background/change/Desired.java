package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.ResourceChange;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.internal.background.NamespaceBoundary;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A resource that a generate rule wants, as it can be sent to the API server. */
record Desired(ObjectNode resource, Generation.Target target, Optional<JsonNode> source) {
  static final String PREFIX = NamespaceBoundary.GENERATED;
  static final String CLONE_SOURCE = PREFIX + "clone-source";
  private static final List<String> OWNER =
      List.of("policy-name", "policy-namespace", "rule-name", "trigger-uid");

  static List<Desired> in(RuleRun run, Catalog catalog) {
    List<Desired> all = new ArrayList<>();
    for (RuleResult result : run.results()) {
      for (ResourceChange change : result.changes()) {
        String seed =
            Generation.name(RuleId.of(change.rule()), Trees.uid(run.trigger().resource()));
        all.add(of(change, seed + all.size(), catalog));
      }
    }
    return all;
  }

  private static Desired of(ResourceChange change, String seed, Catalog catalog) {
    ObjectNode resource = change.desired().deepCopy();
    ObjectNode metadata = Trees.child(resource, "metadata");

    Ref ref = Ref.of(resource);
    if (catalog.find(ref.apiVersion(), ref.kind()).filter(it -> !it.isNamespaced()).isPresent()) {
      metadata.remove("namespace");
    }
    if (ref.name().isEmpty() && metadata.hasNonNull("generateName")) {
      // A name from the server would be a new one on each retry.
      metadata.put("name", ResourceNames.completed(metadata.path("generateName").asText(), seed));
    }
    // The name of a policy or rule may be longer than a label, or have spaces.
    ObjectNode labels = Trees.child(metadata, "labels");
    for (String key : OWNER) {
      if (labels.has(PREFIX + key)) {
        labels.put(PREFIX + key, ResourceNames.labelValue(labels.path(PREFIX + key).asText()));
      }
    }
    Map<String, String> owner = new TreeMap<>();
    OWNER.forEach(key -> owner.put(PREFIX + key, Trees.label(resource, PREFIX + key)));
    Ref source = change.cloneSource().map(Ref::of).orElse(null);
    return new Desired(
        resource,
        new Generation.Target(Ref.of(resource), owner, source, change.outlivesPolicy()),
        change.cloneSource());
  }

  Ref ref() {
    return target.ref();
  }

  /** Returns this content for a server-side apply that conflicts if the stored one has changed. */
  ObjectNode replacing(JsonNode stored) {
    ObjectNode copy = resource.deepCopy();
    Trees.child(copy, "metadata").put("resourceVersion", Trees.metadata(stored, "resourceVersion"));
    return copy;
  }

  /**
   * Returns what is to replace a stored resource: this content, with the status and metadata that
   * others have added. Taking those away would start a fight with their controllers.
   */
  ObjectNode over(JsonNode stored) {
    ObjectNode merged = resource.deepCopy();
    ObjectNode metadata = stored.path("metadata").deepCopy();
    for (Map.Entry<String, JsonNode> field : merged.path("metadata").properties()) {
      if (field.getValue() instanceof ObjectNode entries) {
        Trees.child(metadata, field.getKey()).setAll(entries);
      } else if (field.getValue().isArray()) {
        metadata.set(field.getKey(), field.getValue());
      }
    }
    merged.set("metadata", metadata);
    if (stored.has("status")) {
      merged.set("status", stored.get("status"));
    }
    return merged;
  }
}
