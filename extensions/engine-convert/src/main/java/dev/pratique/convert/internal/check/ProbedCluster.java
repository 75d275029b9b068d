package dev.pratique.convert.internal.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.pratique.Deadline;
import dev.pratique.PolicyEngine;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.DataSources;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.ResourceSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Answers every look-up from the current probe, so that a check calls nothing. Not thread-safe. */
final class ProbedCluster implements DataSources, ResourceSource {
  private final KindCatalog kinds;
  private JsonNode namespaceLabels = Json.object();
  private Map<String, JsonNode> stored = Map.of();

  ProbedCluster(KindCatalog kinds) {
    this.kinds = kinds;
  }

  void show(Probe probe) {
    namespaceLabels = probe.namespaceLabels();
    stored = probe.stored();
  }

  @Override
  public void addTo(PolicyEngine.Builder engine) {
    engine
        .resources(this)
        .configMaps(
            (namespace, name, deadline) -> get("v1", "ConfigMap", namespace, name, deadline))
        .namespaces((name, deadline) -> Lookup.found(namespace(name)))
        .globalContext((name, deadline) -> find(name))
        .apiCalls(this::call);
  }

  private JsonNode namespace(String name) {
    ObjectNode labels = Json.shallowCopy(namespaceLabels).put("kubernetes.io/metadata.name", name);
    return placed(
        Json.with(Json.object(), List.of("metadata", "labels"), labels),
        "v1",
        "Namespace",
        "",
        name);
  }

  private Lookup<JsonNode> find(String name) {
    JsonNode found = stored.get(name);
    return Json.isAbsent(found) ? Lookup.absent() : Lookup.ofNullable(found);
  }

  @Override
  public Lookup<JsonNode> get(
      String apiVersion, String kind, String namespace, String name, Deadline deadline) {
    return find(kinds.pluralOf(KindCatalog.groupOf(apiVersion), kind))
        .map(found -> placed(found, apiVersion, kind, namespace, name));
  }

  @Override
  public Lookup<List<JsonNode>> list(
      String apiVersion, String kind, String namespace, Deadline deadline) {
    boolean isAnywhere =
        namespace.isEmpty() && !KindCatalog.isBuiltInAndClusterScoped(apiVersion, kind);
    return Lookup.found(
        find(kinds.pluralOf(KindCatalog.groupOf(apiVersion), kind)).value().stream()
            .map(
                found ->
                    placed(
                        found,
                        apiVersion,
                        kind,
                        isAnywhere ? "somewhere" : namespace,
                        found.at("/metadata/name").asText("stored")))
            .toList());
  }

  private Lookup<JsonNode> call(CallHandler.Call call, Deadline deadline) {
    List<String> steps = Splitter.on('/').omitEmptyStrings().splitToList(call.url());
    int first = steps.get(0).equals("apis") ? 3 : 2;
    String apiVersion = String.join("/", steps.subList(1, first));
    boolean inNamespace = steps.size() > first + 2;
    String namespace = inNamespace ? steps.get(first + 1) : "";
    List<String> rest = steps.subList(inNamespace ? first + 2 : first, steps.size());
    Optional<ApiResource> kind = kinds.byPlural(KindCatalog.groupOf(apiVersion), rest.get(0));
    if (kind.isEmpty()) {
      return Lookup.absent();
    }
    return rest.size() > 1
        ? get(apiVersion, kind.get().kind(), namespace, rest.get(1), deadline)
        : list(apiVersion, kind.get().kind(), namespace, deadline)
            .map(items -> Json.object().<JsonNode>set("items", Json.array().addAll(items)));
  }

  private static JsonNode placed(
      JsonNode content, String apiVersion, String kind, String namespace, String name) {
    ObjectNode metadata =
        Json.shallowCopy(content.path("metadata")).put("name", name).put("namespace", namespace);
    return Json.shallowCopy(content)
        .put("apiVersion", apiVersion)
        .put("kind", kind)
        .set("metadata", namespace.isEmpty() ? metadata.without("namespace") : metadata);
  }
}
