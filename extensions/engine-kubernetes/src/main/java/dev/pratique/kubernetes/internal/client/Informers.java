package dev.pratique.kubernetes.internal.client;

import static java.util.Objects.requireNonNull;

import dev.pratique.spi.ApiResource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Informers on a changing set of kinds, with one listener. Thread-safe. */
public final class Informers implements AutoCloseable {
  private final Connection connection;
  private final String labels;
  private final Informer.Listener listener;
  private final Map<ApiResource, Informer> running = new ConcurrentHashMap<>();
  private boolean closed;

  public Informers(Connection connection, Informer.Listener listener) {
    this(connection, "", listener);
  }

  /** Makes informers that see only what a label selector selects. */
  public Informers(Connection connection, String labels, Informer.Listener listener) {
    this.labels = labels;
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
      Informer.Selection selection = new Informer.Selection(kind, "", "", labels);
      running.put(kind, Informer.start(connection, selection, listener));
    }
  }

  public synchronized boolean areSynced() {
    return running.values().stream().allMatch(Informer::isSynced);
  }

  /** Returns whether all is known that will be, until someone grants more permissions. */
  public synchronized boolean areSyncedOrForbidden() {
    return running.values().stream().allMatch(it -> it.isSynced() || it.isForbidden());
  }

  /** Returns whether all changes are arriving that can, until someone grants more permissions. */
  public boolean areCurrentOrForbidden() {
    return running.values().stream().allMatch(it -> it.isCurrent() || it.isForbidden());
  }

  /** Returns whether the changes of a resource are arriving. */
  public boolean isCurrent(Ref ref) {
    return running.entrySet().stream()
        .anyMatch(entry -> ref.hasKind(entry.getKey()) && entry.getValue().isCurrent());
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
