package dev.pratique.kubernetes.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Informers;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Watches Kyverno's custom resources, and compiles each change on one thread of its own. */
public final class ClusterFeed implements Informer.Listener, AutoCloseable {
  private static final Logger LOG = System.getLogger(ClusterFeed.class.getName());

  private final Connection connection;
  private final Policies policies;
  private final WorkQueue compiler = new WorkQueue("policies");
  private final Informers informers;
  private final Set<PolicyId> uncompiled = ConcurrentHashMap.newKeySet();
  private final Map<String, ApiResource> watched = new HashMap<>();
  private final Runnable stopListening;
  private boolean kindsAreKnown;

  public ClusterFeed(Connection connection, Policies policies) {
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
  public void changed(JsonNode resource) {
    PolicyId id = PolicyId.of(Ref.of(resource));
    JsonNode status = resource.path("status");
    Manifest document = StoredManifest.of(resource);
    enqueue(
        id,
        () -> {
          policies.noteStatus(id, status);
          policies.put(id, document);
        });
  }

  @Override
  public void deleted(Ref ref) {
    PolicyId id = PolicyId.of(ref);
    enqueue(id, () -> policies.remove(id));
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
    compiler.close();
  }
}
