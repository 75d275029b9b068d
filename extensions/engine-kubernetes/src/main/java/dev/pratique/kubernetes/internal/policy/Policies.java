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
import dev.pratique.kubernetes.internal.client.Trees;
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
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The policies in force, and what became of each document. One thread writes; any may read. */
public final class Policies {
  private static final Logger LOG = System.getLogger(Policies.class.getName());

  /** A document as it was last offered to the engine. */
  record Compiled(JsonNode document, PolicyStore.Update update) {}

  private final PolicyStore store;
  private final boolean stored;
  private final Predicate<String> reachesEverywhere;
  private final Map<PolicyId, Compiled> documents = new ConcurrentHashMap<>();
  private final CountDownLatch loaded = new CountDownLatch(1);
  private final Signal changes = new Signal();
  private final Map<PolicyId, byte[]> statuses = new ConcurrentHashMap<>();
  private volatile List<Diagnostic> unreadable = List.of();

  /** Makes policies whose exceptions all reach every namespace. */
  public Policies(PolicyEngine engine, boolean stored) {
    this(engine, stored, namespace -> true);
  }

  /** Takes a test for the namespaces whose exceptions are not confined to them. */
  public Policies(PolicyEngine engine, boolean stored, Predicate<String> reachesEverywhere) {
    this.reachesEverywhere = reachesEverywhere;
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
    return isLoaded() && unreadable.isEmpty() && !documents.containsKey(id);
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
    refused.putAll(unreadable.stream().collect(Collectors.groupingBy(it -> it.position().file())));
    return Collections.unmodifiableMap(refused);
  }

  Map<PolicyId, Compiled> documents() {
    return Map.copyOf(documents);
  }

  PolicyStore.Update put(PolicyId id, Manifest manifest) {
    Compiled known = documents.get(id);
    if (known != null && known.document().equals(manifest.tree())) {
      return known.update();
    }
    Manifests document = Manifests.trees(List.of(manifest));
    PolicyStore.Update update =
        isConfined(id) ? store.putConfined(id.key(), document) : store.put(id.key(), document);
    keep(id, manifest.tree(), update);
    return update;
  }

  /** Notes a document that is not compiled, of which only the identity is kept. */
  PolicyStore.Update refuse(PolicyId id, JsonNode identity, String reason) {
    Compiled known = documents.get(id);
    boolean hasPrevious =
        known != null
            && (known.update().applied()
                || known.update().salvaged()
                || known.update().keptPrevious());
    PolicyStore.Update update = new NoRoom(id, reason, hasPrevious);
    if (!new Compiled(identity, update).equals(known)) {
      keep(id, identity, update);
    }
    return update;
  }

  private void keep(PolicyId id, JsonNode document, PolicyStore.Update update) {
    documents.put(id, new Compiled(document, update));
    if (!update.applied()) {
      LOG.log(Level.ERROR, "{0} has errors: {1}", id, explain(update));
    }
    changes.fire();
  }

  boolean isConfined(PolicyId id) {
    return !reachesEverywhere.test(id.namespace());
  }

  /** Keeps a status as text, which takes a tenth of the room of its tree. */
  void noteStatus(PolicyId id, JsonNode status) {
    statuses.put(id, Trees.bytes(status.isObject() ? status : Trees.object()));
  }

  JsonNode status(PolicyId id) {
    return Trees.parse(statuses.getOrDefault(id, new byte[0]));
  }

  void remove(PolicyId id) {
    statuses.remove(id);
    store.remove(id.key());
    if (documents.remove(id) != null) {
      changes.fire();
    }
  }

  void setUnreadable(List<Diagnostic> errors) {
    this.unreadable = List.copyOf(errors);
  }

  void markLoaded() {
    if (!isLoaded()) {
      LOG.log(Level.INFO, "loaded {0} policies", current().policies().size());
      loaded.countDown();
      changes.fire();
    }
  }

  static String explain(PolicyStore.Update refused) {
    String consequence =
        refused.keptPrevious()
            ? "\nThe previous version stays in force."
            : refused.salvaged()
                ? "\nIts sound rules are in force, and a broken one is an error on what it matches."
                : "";
    return errors(refused.diagnostics()) + consequence;
  }

  static String errors(List<Diagnostic> diagnostics) {
    return diagnostics.stream()
        .filter(Diagnostic::isError)
        .map(Diagnostic::toString)
        .collect(Collectors.joining("\n"));
  }
}
