package dev.pratique.kubernetes.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A copy of some resources that a watch keeps up to date. Thread-safe. */
final class Mirror implements Informer.Listener, AutoCloseable {
  private static final Logger LOG = System.getLogger(Mirror.class.getName());

  private final Map<Ref, JsonNode> resources =
      new ConcurrentSkipListMap<>(Comparator.comparing(Ref::namespace).thenComparing(Ref::name));
  private final AtomicLong freeBytes;
  private final Informer informer;
  private volatile boolean closed;
  private long heldBytes;

  /** Takes the bytes that all mirrors have left. One that would overdraw them closes itself. */
  Mirror(Connection connection, Informer.Selection selection, AtomicLong freeBytes) {
    this.freeBytes = freeBytes;
    synchronized (this) {
      this.informer = Informer.start(connection, selection, this);
    }
  }

  @Override
  public synchronized void changed(JsonNode resource) {
    if (closed) {
      return;
    }
    Trees.child((ObjectNode) resource, "metadata").remove("managedFields");
    JsonNode earlier = resources.put(Ref.of(resource), resource);
    if (hold(Trees.heapSize(resource) - (earlier == null ? 0 : Trees.heapSize(earlier))) < 0) {
      LOG.log(
          Level.WARNING,
          "the heap has no room to keep each {0}, so they are read when needed",
          Ref.of(resource).kind());
      close();
    }
  }

  @Override
  public synchronized void deleted(Ref ref) {
    JsonNode earlier = resources.remove(ref);
    if (earlier != null) {
      hold(-Trees.heapSize(earlier));
    }
  }

  boolean isClosed() {
    return closed;
  }

  private long hold(long bytes) {
    heldBytes += bytes;
    return freeBytes.addAndGet(-bytes);
  }

  /** Returns a resource. One that is not here may yet have been stored a moment ago. */
  Optional<JsonNode> get(Ref ref) {
    return ifCurrent(resources.get(ref));
  }

  /** Returns all the resources; nothing if changes may have been missed. */
  Optional<List<JsonNode>> all() {
    return informer.isCurrent() ? ifCurrent(List.copyOf(resources.values())) : Optional.empty();
  }

  // Asked after reading, since closing empties the map.
  private <T> Optional<T> ifCurrent(@Nullable T read) {
    return !closed && informer.isCurrent() ? Optional.ofNullable(read) : Optional.empty();
  }

  @Override
  public synchronized void close() {
    closed = true;
    informer.close();
    resources.clear();
    hold(-heldBytes);
  }
}
