package dev.pratique.kubernetes.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Policy;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.PolicyStore;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.work.Signal;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;

/** The policies in force, and what became of each document. One thread writes; any may read. */
public final class Policies {
  private static final Logger LOG = System.getLogger(Policies.class.getName());

  /** A document as it was last offered to the engine. */
  record Compiled(JsonNode document, PolicyStore.Update update) {}

  private final PolicyStore store;
  private final boolean stored;
  private final Map<PolicyId, Compiled> documents = new ConcurrentHashMap<>();
  private final CountDownLatch loaded = new CountDownLatch(1);
  private final Signal changes = new Signal();
  private volatile boolean incomplete;

  public Policies(PolicyEngine engine, boolean stored) {
    this.stored = stored;
    this.store = engine.newStore();
  }

  public PolicySet current() {
    return store.current();
  }

  /** Returns whether the policies are resources of the cluster, as opposed to files. */
  public boolean areStored() {
    return stored;
  }

  /** Returns the kinds that the policies are read from; none if they are files. */
  public List<ApiResource> storedKinds(Catalog catalog) {
    return stored ? PolicyKinds.in(catalog) : List.of();
  }

  public Signal changes() {
    return changes;
  }

  public boolean awaitLoaded(Duration timeout) {
    return Threads.await(loaded, timeout);
  }

  public boolean isLoaded() {
    return loaded.getCount() == 0;
  }

  public Optional<Policy> find(PolicyId id) {
    return current().policies().stream()
        .filter(policy -> policy.name().equals(id.name()) && PolicyId.of(policy).equals(id))
        .findFirst();
  }

  /**
   * Returns whether a policy is known to be gone. One that is merely broken, or might be in a file
   * that cannot be read, must not lose what it generated.
   */
  public boolean isRemoved(PolicyId id) {
    return isLoaded() && !incomplete && !documents.containsKey(id);
  }

  /** Returns whether a GlobalContextEntry stands for these resources. */
  public boolean isGlobalContext(Informer.Selection selection) {
    return documents.entrySet().stream()
        .filter(entry -> entry.getKey().kind().equals("GlobalContextEntry"))
        .map(entry -> entry.getValue().document().at("/spec/kubernetesResource"))
        .anyMatch(
            named ->
                named.path("resource").asText().equals(selection.kind().plural())
                    && named.path("group").asText("").equals(selection.kind().group())
                    && named.path("namespace").asText("").equals(selection.namespace()));
  }

  public Map<String, List<Diagnostic>> refused() {
    Map<String, List<Diagnostic>> refused = new TreeMap<>();
    documents.forEach(
        (id, compiled) -> {
          if (!compiled.update().applied()) {
            refused.put(
                id.toString(),
                compiled.update().diagnostics().stream().filter(Diagnostic::isError).toList());
          }
        });
    return Collections.unmodifiableMap(refused);
  }

  Map<PolicyId, Compiled> documents() {
    return Map.copyOf(documents);
  }

  void put(PolicyId id, Manifest manifest) {
    Compiled known = documents.get(id);
    if (known != null && known.document().equals(manifest.tree())) {
      return;
    }
    PolicyStore.Update update = store.put(id.key(), Manifests.trees(List.of(manifest)));
    documents.put(id, new Compiled(manifest.tree(), update));
    if (!update.applied()) {
      LOG.log(Level.ERROR, "{0} is refused: {1}", id, explain(update));
    }
    changes.fire();
  }

  void remove(PolicyId id) {
    store.remove(id.key());
    if (documents.remove(id) != null) {
      changes.fire();
    }
  }

  void setIncomplete(boolean incomplete) {
    this.incomplete = incomplete;
  }

  void markLoaded() {
    if (!isLoaded()) {
      LOG.log(Level.INFO, "loaded {0} policies", current().policies().size());
      loaded.countDown();
      changes.fire();
    }
  }

  static String explain(PolicyStore.Update refused) {
    return errors(refused.diagnostics())
        + (refused.keptPrevious() ? "\nThe previous version stays in force." : "");
  }

  static String errors(List<Diagnostic> diagnostics) {
    return diagnostics.stream()
        .filter(Diagnostic::isError)
        .map(Diagnostic::toString)
        .collect(Collectors.joining("\n"));
  }
}
