package dev.pratique.kubernetes.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifest;
import dev.pratique.internal.value.json.Json;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Informers;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Watches Kyverno's custom resources, and compiles each change on one thread of its own. */
public final class ClusterFeed implements Informer.Listener, AutoCloseable {
  private static final Logger LOG = System.getLogger(ClusterFeed.class.getName());

  /** Room for the conditions that are written for a refusal, in bytes of text. */
  private static final int LONGEST_REFUSED_STATUS = 2_048;

  /** Lets a burst of changes lead to one look at the refused policies. */
  private static final Duration RETRY_DELAY = Duration.ofMillis(500);

  /** A refused version. Only its size is kept, so it is read again once there is room. */
  private record Waiting(Ref ref, long bytes) {}

  private final Connection connection;
  private final Policies policies;
  private final WorkQueue compiler = new WorkQueue("policies");
  private final WorkQueue retries = new WorkQueue("refused policies");
  private final Map<PolicyId, Waiting> waiting = new ConcurrentHashMap<>();
  private final PolicyRoom room;
  private final Refusals refusals = new Refusals();
  private final Informers informers;
  private final Set<PolicyId> uncompiled = ConcurrentHashMap.newKeySet();
  private final Map<String, ApiResource> watched = new HashMap<>();
  private final Runnable stopListening;
  private boolean kindsAreKnown;

  public ClusterFeed(Connection connection, Policies policies) {
    this(connection, policies, Runtime.getRuntime().maxMemory());
  }

  ClusterFeed(Connection connection, Policies policies, long heap) {
    this.room = new PolicyRoom(heap);
    this.connection = connection;
    this.policies = policies;
    this.informers = new Informers(connection, this);
    this.stopListening = connection.discovery().changes().listen(this::kindsChanged);
    kindsChanged();
  }

  private void kindsChanged() {
    compiler.add("watching policies", this::watchServedKinds);
  }

  // A kind that leaves discovery stays watched: deleting a definition deletes its resources first,
  // and if discovery is merely wrong, no policy may drop out.
  private void watchServedKinds() {
    if (!connection.discovery().isLoaded()) {
      return;
    }
    Catalog catalog = connection.catalog();
    kindsAreKnown = !PolicyKinds.areUncertain(catalog);
    PolicyKinds.in(catalog).forEach(kind -> watched.put(kind.group() + "/" + kind.kind(), kind));
    if (!kindsAreKnown) {
      LOG.log(Level.WARNING, "waiting for the discovery of {0}", catalog.unavailable());
    } else if (watched.isEmpty()) {
      LOG.log(Level.WARNING, "Kyverno's CRDs are not installed, so there are no policies yet");
    }
    informers.watchOnly(Set.copyOf(watched.values()));
    checkLoaded();
  }

  @Override
  public synchronized void changed(JsonNode resource) {
    PolicyId id = PolicyId.of(Ref.of(resource));
    waiting.remove(id);
    JsonNode status = resource.path("status");
    Manifest document = StoredManifest.of(resource);
    long bytes = Trees.heapSize(document.tree());
    boolean hadRoom = room.holds(id);
    // Asked here, since a list arrives faster than it is compiled and would fill the queue.
    String lack = room.reserve(id, bytes).orElse(null);
    if (lack != null) {
      if (hadRoom || refusals.remember(id, lack)) {
        waiting.put(id, new Waiting(Ref.of(resource), bytes));
        refuse(id, resource, lack);
      }
      return;
    }
    refusals.forget(id);
    enqueue(
        id,
        () -> {
          policies.noteStatus(id, status);
          room.settle(id, bytes, policies.put(id, document).keptPrevious());
        });
  }

  @SuppressWarnings("ReferenceEquality") // Each event of the watch makes a new entry.
  private void retryThoseThatFit() {
    waiting.forEach(
        (id, refused) -> {
          if (room.lack(id, refused.bytes).isEmpty()) {
            Optional<JsonNode> stored = connection.resources().find(refused.ref);
            synchronized (this) {
              // What the watch has told meanwhile may be newer.
              if (waiting.get(id) == refused) {
                stored.ifPresent(this::changed);
              }
            }
          }
        });
  }

  private void refuse(PolicyId id, JsonNode resource, String reason) {
    ObjectNode identity = Json.shallowCopy(resource).retain("apiVersion", "kind");
    identity.set(
        "metadata",
        Json.shallowCopy(resource.path("metadata"))
            .retain("namespace", "name", "uid", "generation"));
    JsonNode conditions =
        Json.shallowCopy(resource.path("status")).retain("conditions", "conditionStatus");
    JsonNode status =
        Trees.bytes(conditions).length > LONGEST_REFUSED_STATUS ? Trees.object() : conditions;
    enqueue(
        id,
        () -> {
          policies.noteStatus(id, status);
          boolean keptPrevious = policies.refuse(id, identity, reason).keptPrevious();
          room.settle(id, 0, keptPrevious);
          if (!keptPrevious && !refusals.remember(id, reason)) {
            policies.remove(id);
          }
        });
  }

  @Override
  public synchronized void deleted(Ref ref) {
    PolicyId id = PolicyId.of(ref);
    waiting.remove(id);
    room.cancel(id);
    refusals.forget(id);
    enqueue(
        id,
        () -> {
          room.settle(id, 0, false);
          refusals.forget(id);
          policies.remove(id);
        });
  }

  @Override
  public void synced(ApiResource kind) {
    compiler.add("loading policies", this::checkLoaded);
  }

  private void enqueue(PolicyId id, Runnable change) {
    uncompiled.add(id);
    compiler.add(
        id,
        () -> {
          try {
            change.run();
          } finally {
            uncompiled.remove(id);
            if (!waiting.isEmpty()) {
              retries.add("giving room to refused policies", RETRY_DELAY, this::retryThoseThatFit);
            }
            checkLoaded();
          }
        });
  }

  private void checkLoaded() {
    if (!policies.isLoaded() && kindsAreKnown && informers.areSynced() && uncompiled.isEmpty()) {
      policies.markLoaded();
    }
  }

  @Override
  public void close() {
    stopListening.run();
    informers.close();
    retries.close();
    compiler.close();
  }
}
