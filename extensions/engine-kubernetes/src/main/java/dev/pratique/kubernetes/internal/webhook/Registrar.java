package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Informers;
import dev.pratique.kubernetes.internal.client.OwnRequests;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.Enforcement;
import dev.pratique.kubernetes.internal.policy.Policies;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.kubernetes.internal.work.Signal;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the stored webhook configurations, and the native policies, as the policies need them.
 * Thread-safe.
 */
public final class Registrar implements Informer.Listener, Enforcement, AutoCloseable {

  private static final String TASK = "registering webhooks";

  /**
   * What a host may choose.
   *
   * @param owner the ClusterRole that owns the configurations; empty for none
   */
  public record Settings(boolean nativePolicies, String owner, Clock clock) {
    public static final Settings DEFAULTS = new Settings(true, "", Clock.systemUTC());
  }

  private final Connection connection;
  private final StoredConfigurations stored;
  private final Policies policies;
  private final Configurations configurations;
  private final Supplier<Optional<WebhookScope>> scope;
  private final CallerKey key;
  private final OwnRequests ownRequests;
  private final @Nullable NativePolicies natives;
  private final Informers nativeWatches;
  private final Signal nativeChanges = new Signal();
  private final WorkQueue queue = new WorkQueue("webhooks");
  private final List<Runnable> endings = new ArrayList<>();

  private List<Object> lastInputs = List.of();

  public Registrar(
      Connection connection,
      Policies policies,
      Configurations configurations,
      Supplier<Optional<WebhookScope>> scope,
      CallerKey key,
      Settings settings) {
    this.natives =
        policies.areStored()
            ? new NativePolicies(
                connection.resources(), settings.clock(), settings.nativePolicies())
            : null;
    this.stored =
        new StoredConfigurations(connection.resources(), configurations, settings.owner());
    this.nativeWatches = new Informers(connection, NativePolicies.LABEL, this);
    this.scope = scope;
    this.key = key;
    this.ownRequests = new OwnRequests(connection.api());

    this.connection = connection;
    this.policies = policies;
    this.configurations = configurations;
    endings.add(policies.changes().listen(this::soon));
    endings.add(connection.discovery().changes().listen(this::soon));
    for (boolean mutating : List.of(true, false)) {
      for (String name : configurations.names()) {
        Informer.Selection ours =
            new Informer.Selection(Configurations.kind(mutating), "", name, "");
        endings.add(Informer.start(connection, ours, this)::close);
      }
    }
    endings.add(nativeWatches::close);
    // Nothing announces a new certificate authority, token or scope.
    queue.every(TASK, Duration.ofSeconds(5), this::register);
    soon();
  }

  private void soon() {
    queue.add(TASK, Duration.ofMillis(100), this::register);
  }

  @Override
  public void changed(JsonNode configuration) {
    queue.add(Ref.of(configuration), () -> check(Ref.of(configuration), configuration));
  }

  @Override
  public void deleted(Ref ref) {
    queue.add(ref, () -> check(ref, MissingNode.getInstance()));
  }

  private synchronized void check(Ref ref, JsonNode seen) {
    if (stored.noticed(ref, seen)) {
      lastInputs = List.of();
      soon();
    } else if (natives != null
        && ref.kind().contains("AdmissionPolicy")
        && natives.noticed(ref, seen)) {
      soon();
    }
  }

  /** Returns once the API server calls the webhooks that the current policies need. */
  @Override
  public void await() {
    // A policy often comes right after the definition of the kind that it guards.
    connection.discovery().refresh(Api.patiently());
    if (!register()) {
      throw new IllegalStateException("the configuration is not loaded yet");
    }
    stored.awaitInEffect();
  }

  @Override
  public Native nativeOf(PolicyId policy) {
    return natives == null ? Native.NOT_ASKED_FOR : natives.stateOf(policy);
  }

  @Override
  public Signal nativeChanges() {
    return nativeChanges;
  }

  private synchronized boolean register() {
    WebhookScope current = scope.get().orElse(null);
    // Half of the policies, or of the kinds, would take webhooks away.
    if (!policies.isLoaded() || current == null) {
      return false;
    }
    Catalog catalog =
        connection.discovery().isLoaded()
            ? connection.catalog()
            : connection.discovery().refresh(Api.patiently());
    PolicySet set = policies.current();
    if (natives == null) {
      registerWebhooks(set, Set.of(), catalog, current);
      return true;
    }
    nativeWatches.watchOnly(NativePolicies.kinds(catalog));
    Set<Policy> replaced = natives.plan(set, catalog, current.excludedNamespaces());
    registerWebhooks(set, replaced, catalog, current);
    if (natives.write(stored::awaitInEffect)) {
      nativeChanges.fire();
    }
    return true;
  }

  private String ownUser() {
    try {
      return ownRequests.user();
    } catch (ApiException e) {
      // The engine tests the conditions that cannot be registered without it.
      return "";
    }
  }

  private void registerWebhooks(
      PolicySet set, Set<Policy> replaced, Catalog catalog, WebhookScope current) {
    List<Policy> served = set.policies().stream().filter(it -> !replaced.contains(it)).toList();
    Configurations.Inputs inputs =
        new Configurations.Inputs(
            served,
            Placements.Digests.of(set.policies()),
            catalog,
            policies.storedKinds(catalog),
            current,
            this::ownUser,
            key.tokens(),
            stored::isAccepted);
    // Deriving reads every policy, and is asked for every few seconds.
    List<Object> essence = List.of(served, catalog, current, configurations.sampleAddress(inputs));
    if (essence.equals(lastInputs)) {
      return;
    }
    List<ObjectNode> all = new ArrayList<>(configurations.derive(inputs, true));
    all.addAll(configurations.derive(inputs, false));
    // The main ones first, so that they hold even if the role does not yet allow the others.
    all.sort(Comparator.comparing(it -> Trees.metadata(it, "name")));
    all.forEach(wanted -> stored.write(wanted, current));
    lastInputs = essence;
  }

  @Override
  public void close() {
    endings.forEach(Runnable::run);
    queue.close();
  }
}
