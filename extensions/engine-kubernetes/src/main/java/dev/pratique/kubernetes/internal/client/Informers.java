package dev.pratique.kubernetes.internal.client;

import static java.util.Objects.requireNonNull;

import dev.pratique.spi.ApiResource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Informers on a changing set of kinds, with one listener. Thread-safe. */
public final class Informers implements AutoCloseable {
  private final Connection connection;
  private final Informer.Listener listener;
  private final Map<ApiResource, Informer> running = new ConcurrentHashMap<>();
  private boolean closed;

  public Informers(Connection connection, Informer.Listener listener) {
    this.connection = connection;
    this.listener = listener;
  }

  /** Watches these kinds and no others. */
  public synchronized void watchOnly(Set<ApiResource> kinds) {
    for (ApiResource kind : Set.copyOf(running.keySet())) {
      if (!kinds.contains(kind)) {
        requireNonNull(running.remove(kind)).close();
      }
    }
    kinds.forEach(this::watch);
  }

  public synchronized void watch(ApiResource kind) {
    if (!closed && !running.containsKey(kind)) {
      running.put(kind, Informer.start(connection, Informer.Selection.all(kind), listener));
    }
  }

  public synchronized boolean areSynced() {
    return running.values().stream().allMatch(Informer::isSynced);
  }

  /** Returns whether all is known that will be, until someone grants more permissions. */
  public synchronized boolean areSyncedOrForbidden() {
    return running.values().stream().allMatch(it -> it.isSynced() || it.isForbidden());
  }

  /** Returns whether a resource's kind is watched and the resource is not among those seen. */
  public synchronized boolean lacks(Ref ref) {
    return running.entrySet().stream()
        .anyMatch(entry -> ref.hasKind(entry.getKey()) && !entry.getValue().contains(ref));
  }

  @Override
  public synchronized void close() {
    closed = true;
    watchOnly(Set.of());
  }
}
