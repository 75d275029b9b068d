package dev.pratique.kubernetes.internal.source;

import static java.util.Objects.requireNonNull;

import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Informer;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Mirrors that start when a policy first reads from them, so that a cluster pays only for the
 * watches its policies need, and stop when nothing has read from them for a while. Thread-safe.
 */
final class Mirrors implements AutoCloseable {
  /** A policy can name a ConfigMap for each request; past this many they are read one by one. */
  private static final int MOST_SINGLE = 64;

  private final Connection connection;
  private final Map<Informer.Selection, Mirror> running = new ConcurrentHashMap<>();
  private final Set<Informer.Selection> used = ConcurrentHashMap.newKeySet();
  private final AtomicLong freeBytes;
  private boolean closed;

  Mirrors(Connection connection, long mostBytes) {
    this.freeBytes = new AtomicLong(mostBytes);
    this.connection = connection;
  }

  /** Returns the mirror if it has been started. */
  Optional<Mirror> find(Informer.Selection selection) {
    Mirror mirror = running.get(selection);
    if (mirror != null) {
      used.add(selection);
    }
    return Optional.ofNullable(mirror);
  }

  synchronized void start(Informer.Selection selection) {
    if (!closed && (selection.name().isEmpty() || running.size() < MOST_SINGLE)) {
      used.add(selection);
      running.computeIfAbsent(selection, unused -> new Mirror(connection, selection, freeBytes));
    }
  }

  /**
   * Stops the mirrors that have not been read since the last call, and forgets those that ran out
   * of room.
   */
  synchronized void stopUnused() {
    for (Informer.Selection selection : Set.copyOf(running.keySet())) {
      if (!used.remove(selection) || requireNonNull(running.get(selection)).isClosed()) {
        requireNonNull(running.remove(selection)).close();
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    used.clear();
    stopUnused();
  }
}
