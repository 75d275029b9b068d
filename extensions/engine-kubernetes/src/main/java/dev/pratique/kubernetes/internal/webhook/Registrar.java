package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Deadline;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Informers;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.Enforcement;
import dev.pratique.kubernetes.internal.policy.Policies;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.kubernetes.internal.work.Signal;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the stored webhook configurations, and the native policies, as the policies need them.
 * Thread-safe.
 */
public final class Registrar implements Informer.Listener, Enforcement, AutoCloseable {
  private static final Logger LOG = System.getLogger(Registrar.class.getName());
  private static final String TASK = "registering webhooks";

  /** The API server takes in a configuration through a watch of its own. */
  private static final Duration TAKING_EFFECT = Duration.ofMillis(300);

  private final Connection connection;
  private final Policies policies;
  private final Configurations configurations;
  private final Supplier<Optional<WebhookScope>> scope;
  private final CallerKey key;
  private final @Nullable NativePolicies natives;
  private final Informers nativeWatches;
  private final Signal nativeChanges = new Signal();
  private final Cache<JsonNode, Boolean> verdicts =
      CacheBuilder.newBuilder().maximumSize(2_000).build();
  private final WorkQueue queue = new WorkQueue("webhooks");
  private final List<Runnable> endings = new ArrayList<>();
  private final Map<Ref, Registered> registered = new HashMap<>();
  private List<Object> lastInputs = List.of();
  private volatile Deadline inEffect = Deadline.after(Duration.ZERO);

  private record Registered(JsonNode wanted, JsonNode storedWebhooks) {}

  /** Without a clock, no native policy is written or deleted. */
  public Registrar(
      Connection connection,
      Policies policies,
      Configurations configurations,
      Supplier<Optional<WebhookScope>> scope,
      CallerKey key,
      Optional<Clock> nativeClock) {
    this.natives =
        nativeClock
            .filter(any -> policies.areStored())
            .map(clock -> new NativePolicies(connection.resources(), clock))
            .orElse(null);
    this.nativeWatches = new Informers(connection, NativePolicies.LABEL, this);
    this.scope = scope;
    this.key = key;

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

  private synchronized void check(Ref ref, JsonNode stored) {
    if (natives != null
        && !ref.kind().endsWith("WebhookConfiguration")
        && natives.noticed(ref, stored)) {
      soon();
    }
    Registered last = registered.get(ref);
    if (last != null
        && (stored.isMissingNode() || !last.storedWebhooks().equals(stored.path("webhooks")))) {
      registered.remove(ref);
      lastInputs = List.of();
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
    Threads.pause(inEffect.remaining());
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
      registerWebhooks(set.policies(), catalog, current);
      return true;
    }
    nativeWatches.watchOnly(NativePolicies.kinds(catalog));
    Set<Policy> replaced = natives.plan(set, catalog, current.excludedNamespaces());
    registerWebhooks(
        set.policies().stream().filter(it -> !replaced.contains(it)).toList(), catalog, current);
    if (natives.write(() -> Threads.pause(inEffect.remaining()))) {
      nativeChanges.fire();
    }
    return true;
  }

  private void registerWebhooks(List<Policy> served, Catalog catalog, WebhookScope current) {
    Configurations.Inputs inputs =
        new Configurations.Inputs(
            served,
            catalog,
            policies.storedKinds(catalog),
            current,
            key.tokens(),
            this::isAccepted);
    // Deriving reads every policy, and is asked for every few seconds.
    List<Object> essence = List.of(served, catalog, current, configurations.sampleAddress(inputs));
    if (essence.equals(lastInputs)) {
      return;
    }
    List<ObjectNode> all = new ArrayList<>(configurations.derive(inputs, true));
    all.addAll(configurations.derive(inputs, false));
    // The main ones first, so that they hold even if the role does not yet allow the others.
    all.sort(Comparator.comparing(it -> Trees.metadata(it, "name")));
    for (ObjectNode wanted : all) {
      decorate(wanted, current);
      Registered last = registered.get(Ref.of(wanted));
      if (last == null || !last.wanted().equals(wanted)) {
        JsonNode before = last == null ? MissingNode.getInstance() : last.wanted();
        registered.put(
            Ref.of(wanted), new Registered(wanted, store(wanted, before).path("webhooks")));
      }
    }
    lastInputs = essence;
  }

  /** Adds the operator's labels and annotations, unless the API server would refuse them. */
  private void decorate(ObjectNode configuration, WebhookScope scope) {
    ObjectNode metadata = configuration.withObject("/metadata").deepCopy();
    scope
        .labels()
        .properties()
        .forEach(it -> metadata.withObject("/labels").put(it.getKey(), it.getValue().asText()));
    scope
        .annotations()
        .properties()
        .forEach(
            it -> metadata.withObject("/annotations").put(it.getKey(), it.getValue().asText()));
    if (!metadata.equals(configuration.path("metadata"))
        && isAccepted(
            metadata,
            configurations.empty(false).set("metadata", metadata),
            "the configurations go without their labels and annotations")) {
      configuration.set("metadata", metadata);
    }
  }

  private JsonNode store(ObjectNode wanted, JsonNode wantedBefore) {
    JsonNode stored = connection.resources().find(Ref.of(wanted)).orElse(null);
    JsonNode written;
    if (stored == null) {
      written = connection.resources().create(wanted);
    } else {
      ObjectNode replacement = stored.deepCopy();
      for (String field : List.of("/metadata/labels", "/metadata/annotations")) {
        wantedBefore
            .at(field)
            .fieldNames()
            .forEachRemaining(it -> replacement.withObject(field).remove(it));
        wanted
            .at(field)
            .properties()
            .forEach(it -> replacement.withObject(field).set(it.getKey(), it.getValue()));
      }
      if (replacement.equals(stored)
          && Trees.includes(stored, wanted)
          && hasNoMore(stored, wanted)) {
        return stored;
      }
      replacement.set("webhooks", wanted.path("webhooks"));
      written = connection.resources().replace(replacement);
    }
    inEffect = Deadline.after(TAKING_EFFECT);
    return written;
  }

  private static boolean hasNoMore(JsonNode stored, JsonNode wanted) {
    return Trees.includes(wanted.path("webhooks"), stored.path("webhooks"));
  }

  /** Asks the API server whether it takes the selectors and conditions of a webhook. */
  private boolean isAccepted(ObjectNode webhook) {
    JsonNode written =
        webhook.deepCopy().retain("namespaceSelector", "objectSelector", "matchConditions");
    ObjectNode alone = configurations.empty(webhook.has("reinvocationPolicy"));
    alone.putArray("webhooks").add(webhook);
    return isAccepted(
        written,
        alone,
        webhook.path("name").asText() + " goes without some selectors and conditions");
  }

  private boolean isAccepted(JsonNode written, ObjectNode configuration, String consequence) {
    Boolean verdict = verdicts.getIfPresent(written);
    if (verdict == null) {
      verdict = rehearse(configuration, consequence);
      verdicts.put(written, verdict);
    }
    return verdict;
  }

  private boolean rehearse(ObjectNode configuration, String consequence) {
    try {
      connection.resources().rehearse(configuration);
      return true;
    } catch (ApiException e) {
      // The name is found to be taken only after the content has been validated.
      if (e.isConflict()) {
        return true;
      }
      if (!e.isInvalid() && e.code() != 400 && e.code() != 413) {
        throw e;
      }
      LOG.log(Level.WARNING, "{0}: {1}", consequence, e.getMessage());
      return false;
    }
  }

  @Override
  public void close() {
    endings.forEach(Runnable::run);
    queue.close();
  }
}
