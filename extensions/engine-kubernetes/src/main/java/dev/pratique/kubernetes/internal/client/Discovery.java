package dev.pratique.kubernetes.internal.client;

import dev.pratique.Deadline;
import dev.pratique.kubernetes.internal.work.Signal;
import dev.pratique.spi.ApiResource;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link Catalog} up to date through aggregated discovery. Thread-safe. */
public final class Discovery {
  private static final String ACCEPT =
      "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,"
          + "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList";

  private final Api api;
  private final Signal changes = new Signal();
  private volatile Snapshot latest = new Snapshot(Catalog.EMPTY, null);

  public Discovery(Api api) {
    this.api = api;
  }

  /** Returns the catalog without blocking; it is empty until the server has first answered. */
  public Catalog catalog() {
    return latest.catalog();
  }

  public boolean isLoaded() {
    return !catalog().resources().isEmpty();
  }

  public Signal changes() {
    return changes;
  }

  /** Finds a kind. It asks the server before saying that there is none, and throws if unsure. */
  public Optional<ApiResource> resolve(String apiVersion, String kind, Deadline deadline) {
    Optional<ApiResource> known = catalog().find(apiVersion, kind);
    if (known.isPresent()) {
      return known;
    }
    Catalog fresh = refresh(deadline);
    Optional<ApiResource> found = fresh.find(apiVersion, kind);
    if (found.isEmpty() && fresh.unavailable().contains(apiVersion)) {
      throw new ApiException("the server of " + apiVersion + " is unavailable", null);
    }
    return found;
  }

  /** Asks the server, which costs an empty reply if nothing has changed. */
  public Catalog refresh(Deadline deadline) {
    Snapshot known = latest;
    if (known.etag() != null) {
      HttpRequest.Builder ifChanged =
          api.request("/apis", ACCEPT).header("If-None-Match", known.etag());
      if (api.exchange(ifChanged, deadline).code() == 304) {
        return known.catalog();
      }
    }
    // A server that is starting lists no custom resources yet, which would read as "no policies".
    api.exchange(api.request("/readyz", "*/*"), deadline);
    Api.Reply core = api.exchange(api.request("/api", ACCEPT), deadline);
    Api.Reply groups = api.exchange(api.request("/apis", ACCEPT), deadline);
    Catalog catalog = known.catalog().updatedBy(List.of(core.json(), groups.json()));
    if (catalog.resources().isEmpty()) {
      throw new ApiException("aggregated discovery needs Kubernetes 1.27 or later", null);
    }
    latest = new Snapshot(catalog, groups.etag());
    if (!catalog.resources().equals(known.catalog().resources())
        || !catalog.unavailable().equals(known.catalog().unavailable())) {
      changes.fire();
    }
    return catalog;
  }

  private record Snapshot(Catalog catalog, @Nullable String etag) {}
}
