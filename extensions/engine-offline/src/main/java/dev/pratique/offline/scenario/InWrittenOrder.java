package dev.pratique.offline.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.Manifest;
import dev.pratique.offline.internal.resource.ResourceId;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.ResourceSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lists resources as they were written, as Kyverno's command line does; a cluster lists by name.
 */
final class InWrittenOrder implements ResourceSource {
  private final ResourceSource cluster;
  private final Map<ResourceId, Integer> places = new HashMap<>();

  InWrittenOrder(ResourceSource cluster, List<Manifest> written) {
    this.cluster = cluster;
    written.forEach(
        resource ->
            places.putIfAbsent(ResourceId.of(resource.tree()).orInDefault(), places.size()));
  }

  @Override
  public Lookup<JsonNode> get(
      String apiVersion, String kind, String namespace, String name, Deadline deadline) {
    return cluster.get(apiVersion, kind, namespace, name, deadline);
  }

  @Override
  public Lookup<List<JsonNode>> list(
      String apiVersion, String kind, String namespace, Deadline deadline) {
    Lookup<List<JsonNode>> found = cluster.list(apiVersion, kind, namespace, deadline);
    return found
        .value()
        .map(
            all -> Lookup.found(all.stream().sorted(Comparator.comparingInt(this::place)).toList()))
        .orElse(found);
  }

  private int place(JsonNode resource) {
    return places.getOrDefault(ResourceId.of(resource).orInDefault(), places.size());
  }
}
