package dev.pratique.offline.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.pratique.Deadline;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.offline.internal.defaults.ServerDefaults;
import dev.pratique.offline.internal.resource.CompactManifests;
import dev.pratique.offline.internal.resource.Oversize;
import dev.pratique.offline.internal.resource.ResourceId;
import dev.pratique.source.InMemoryCluster;
import dev.pratique.spi.ApiResource;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.ResourceSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Answers the lookups of policies from files: the resources that were given as stored, and those
 * that are being checked.
 *
 * <p>The checked resources are streamed, and there may be more of them than fit in memory. So only
 * their Namespaces and CustomResourceDefinitions are read ahead. The rest are loaded when a policy
 * first looks something up, which most policies never do.
 */
final class StandInCluster implements ResourceSource, CallHandler {
  static final Set<String> READ_AHEAD = Set.of("Namespace", "CustomResourceDefinition");

  private record Contents(InMemoryCluster cluster, ResourceSource inWrittenOrder) {
    static Contents of(List<Manifest> resources) {
      InMemoryCluster cluster = InMemoryCluster.of(Manifests.trees(resources));
      return new Contents(cluster, new InWrittenOrder(cluster, resources));
    }
  }

  private final InMemoryCluster known;
  private final List<ApiResource> definedKinds;
  private final KindCatalog catalog;
  private final ServerDefaults defaults;
  private final Supplier<Contents> contents;

  /**
   * @param declared the Namespaces and definitions among the checked resources
   * @param checked the other resources that lookups find
   */
  StandInCluster(
      List<Manifest> stored,
      List<Manifest> declared,
      Manifests checked,
      Limits limits,
      boolean appliesDefaults) {
    List<Manifest> ahead = new ArrayList<>(declared);
    ahead.removeIf(resource -> !ResourceId.of(resource.tree()).isComplete());
    ahead.addAll(stored);
    this.known = InMemoryCluster.of(Manifests.trees(ahead));
    List<ApiResource> defined =
        ahead.stream()
            .flatMap(resource -> KindCatalog.definedBy(resource.tree()).stream())
            .toList();
    this.definedKinds = defined;
    this.defaults = new ServerDefaults(ahead);
    this.catalog = new KindCatalog(() -> defined);
    this.contents = Suppliers.memoize(() -> load(checked, stored, limits, appliesDefaults));
  }

  private Contents load(
      Manifests checked, List<Manifest> stored, Limits limits, boolean appliesDefaults) {
    List<Manifest> all = new ArrayList<>();
    CompactManifests compact = new CompactManifests();
    UnaryOperator<Manifest> decoded =
        resource ->
            appliesDefaults && !Oversize.is(resource.tree(), limits)
                ? compact.of(defaults.applyTo(resource.tree()), resource.position())
                : compact.of(resource);
    // What is wrong with a checked resource is reported when it is checked.
    checked
        .filter(resource -> ResourceId.of(resource.tree()).isComplete())
        .read(limits, resource -> all.add(decoded.apply(resource)), problem -> {});
    stored.stream().map(decoded).forEach(all::add);
    return Contents.of(all);
  }

  /** Serves roles and kinds from what is known ahead, and lookups from everything. */
  void addTo(PolicyEngine.Builder engine) {
    known.addTo(engine);
    engine
        .resources(this)
        .configMaps(
            (namespace, name, deadline) -> get("v1", "ConfigMap", namespace, name, deadline))
        .apiCalls(this);
  }

  List<ApiResource> definedKinds() {
    return definedKinds;
  }

  /** Returns a kind of Kubernetes' or Kyverno's own, or one that a given definition describes. */
  Optional<ApiResource> kindOf(JsonNode resource) {
    return catalog.byKind(
        KindCatalog.groupOf(Json.text(resource, "apiVersion")), Json.text(resource, "kind"));
  }

  Optional<JsonNode> namespace(String name) {
    return known.get("v1", "Namespace", "", name, Deadline.after(Duration.ofDays(1))).value();
  }

  @Override
  public Lookup<JsonNode> get(
      String apiVersion, String kind, String namespace, String name, Deadline deadline) {
    return contents.get().inWrittenOrder.get(apiVersion, kind, namespace, name, deadline);
  }

  @Override
  public Lookup<List<JsonNode>> list(
      String apiVersion, String kind, String namespace, Deadline deadline) {
    return contents.get().inWrittenOrder.list(apiVersion, kind, namespace, deadline);
  }

  @Override
  public Lookup<JsonNode> call(Call call, Deadline deadline) {
    return contents.get().cluster.call(call, deadline);
  }

  @Override
  public boolean onlyReads(Call call) {
    return true;
  }

  KindCatalog catalog() {
    return catalog;
  }

  ServerDefaults defaults() {
    return defaults;
  }
}
