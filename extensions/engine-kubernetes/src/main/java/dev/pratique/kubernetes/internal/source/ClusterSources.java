package dev.pratique.kubernetes.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Deadline;
import dev.pratique.PolicyEngine;
import dev.pratique.internal.extension.request.RoleBindings;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.DataSources;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.ResourceSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Serves the engine from a cluster. What most requests need comes from watches, and the rest from
 * the API server within the request's deadline. Only a 404 is an absence. Thread-safe.
 */
public final class ClusterSources implements DataSources, ResourceSource, AutoCloseable {
  private static final String RBAC = "rbac.authorization.k8s.io/v1";
  private static final Informer.Selection NAMESPACES =
      Informer.Selection.all(ApiResource.clusterScoped("v1", "Namespace", "namespaces"));
  private static final ApiResource CONFIG_MAPS =
      ApiResource.namespaced("v1", "ConfigMap", "configmaps");
  private static final List<ApiResource> BINDINGS =
      List.of(
          ApiResource.namespaced(RBAC, "RoleBinding", "rolebindings"),
          ApiResource.clusterScoped(RBAC, "ClusterRoleBinding", "clusterrolebindings"));

  private final Connection connection;
  private final Mirrors mirrors;

  /** The heap that one list may take, and that all mirrors may take together. */
  private final long mostBytes;

  private final WorkQueue housekeeping;
  private final List<Predicate<Informer.Selection>> oftenListed = new CopyOnWriteArrayList<>();

  public ClusterSources(Connection connection, WorkQueue housekeeping) {
    this(connection, housekeeping, Runtime.getRuntime().maxMemory() / 6);
  }

  ClusterSources(Connection connection, WorkQueue housekeeping, long mostBytes) {
    this.mostBytes = mostBytes;
    this.connection = connection;
    this.mirrors = new Mirrors(connection, mostBytes);
    this.housekeeping = housekeeping;
    housekeeping.every("stopping unused watches", Duration.ofHours(1), mirrors::stopUnused);
  }

  @Override
  public void addTo(PolicyEngine.Builder builder) {
    builder
        .resources(this)
        .namespaces((name, deadline) -> mirrored(NAMESPACES, "", name, deadline))
        .configMaps(this::configMap)
        .apiCalls(this::call)
        .discovery(() -> connection.catalog().resources())
        .roles(new RoleBindings(this::bindings))
        .authorizer(this::review);
  }

  @Override
  public Lookup<JsonNode> get(
      String apiVersion, String kind, String namespace, String name, Deadline deadline) {
    Ref ref = new Ref(apiVersion, kind, namespace, name);
    try {
      return Lookup.ofNullable(connection.resources().find(ref, deadline).orElse(null));
    } catch (ApiException e) {
      return Lookup.failed(e.getMessage());
    }
  }

  @Override
  public Lookup<List<JsonNode>> list(
      String apiVersion, String kind, String namespace, Deadline deadline) {
    try {
      return Lookup.ofNullable(
          connection
              .discovery()
              .resolve(apiVersion, kind, deadline)
              .map(
                  resource ->
                      listOrMirror(new Informer.Selection(resource, namespace, "", ""), deadline))
              .orElse(null));
    } catch (ApiException e) {
      // Also a 404: a retired version still has its resources, and their clones must not go.
      return Lookup.failed(e.getMessage());
    }
  }

  /**
   * Has a watch serve the lists that this test accepts, which many requests are going to ask for.
   */
  public void mirrorLists(Predicate<Informer.Selection> often) {
    oftenListed.add(often);
  }

  private List<JsonNode> listOrMirror(Informer.Selection selection, Deadline deadline) {
    if (oftenListed.stream().noneMatch(often -> often.test(selection))) {
      return list(selection.kind(), selection.namespace(), deadline);
    }
    return mirrored(selection, deadline);
  }

  private List<JsonNode> list(ApiResource kind, String namespace, Deadline deadline) {
    List<JsonNode> all = new ArrayList<>();
    AtomicLong bytes = new AtomicLong();
    Consumer<JsonNode> keep =
        resource -> {
          if (bytes.addAndGet(Trees.heapSize(resource)) > mostBytes) {
            throw new ApiException(
                "the list of "
                    + kind.plural()
                    + " needs more than "
                    + mostBytes
                    + " bytes of heap; narrow it, or give the process more",
                null);
          }
          all.add(resource);
        };
    connection.resources().forEach(kind, namespace, "", () -> deadline, keep);
    return all;
  }

  private Lookup<JsonNode> configMap(String namespace, String name, Deadline deadline) {
    Informer.Selection one = new Informer.Selection(CONFIG_MAPS, namespace, name, "");
    return mirrored(one, namespace, name, deadline);
  }

  private Lookup<JsonNode> mirrored(
      Informer.Selection selection, String namespace, String name, Deadline deadline) {
    Ref ref = new Ref(selection.kind().apiVersion(), selection.kind().kind(), namespace, name);
    Optional<JsonNode> known = mirrors.find(selection).flatMap(mirror -> mirror.get(ref));
    if (known.isPresent()) {
      return Lookup.found(known.get());
    }
    Lookup<JsonNode> read = get(ref.apiVersion(), ref.kind(), namespace, name, deadline);
    if (read.value().isPresent()) {
      startMirror(selection);
    }
    return read;
  }

  private List<JsonNode> mirrored(Informer.Selection selection, Deadline deadline) {
    Optional<List<JsonNode>> known = mirrors.find(selection).flatMap(Mirror::all);
    if (known.isPresent()) {
      return known.get();
    }

    startMirror(selection);
    return list(selection.kind(), selection.namespace(), deadline);
  }

  private void startMirror(Informer.Selection selection) {
    housekeeping.add(selection, () -> mirrors.start(selection));
  }

  private Lookup<List<JsonNode>> bindings(Deadline deadline) {
    try {
      return Lookup.found(
          BINDINGS.stream()
              .flatMap(kind -> mirrored(Informer.Selection.all(kind), deadline).stream())
              .toList());
    } catch (ApiException e) {
      return Lookup.failed(e.getMessage());
    }
  }

  // A policy's headers are left out: Impersonate-User would be a way to act as someone else.
  private Lookup<JsonNode> call(CallHandler.Call call, Deadline deadline) {
    String path = call.url().startsWith("/") ? call.url() : "/" + call.url();
    try {
      return Lookup.found(
          call.method().equals("GET")
              ? connection.api().get(path, deadline)
              : connection.api().send("POST", path, call.body().orElse(Trees.object()), deadline));
    } catch (ApiException e) {
      return e.isForbidden()
          ? Lookup.failed("permission denied: " + e.getMessage())
          : absentOrFailed(e);
    }
  }

  private Lookup<JsonNode> review(JsonNode spec, Deadline deadline) {
    ObjectNode review =
        Trees.object()
            .put("apiVersion", "authorization.k8s.io/v1")
            .put("kind", "SubjectAccessReview");
    review.set("spec", spec);
    try {
      String path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
      return Lookup.found(connection.api().send("POST", path, review, deadline).path("status"));
    } catch (ApiException e) {
      return Lookup.failed(e.getMessage());
    }
  }

  private static <T> Lookup<T> absentOrFailed(ApiException e) {
    return e.isNotFound() ? Lookup.absent() : Lookup.failed(e.getMessage());
  }

  @Override
  public void close() {
    mirrors.close();
  }
}
