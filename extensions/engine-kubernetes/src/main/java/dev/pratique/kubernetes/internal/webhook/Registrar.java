package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Deadline;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.Policies;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps the stored webhook configurations as the policies need them. Thread-safe. */
public final class Registrar implements Informer.Listener, AutoCloseable {
  private static final Logger LOG = System.getLogger(Registrar.class.getName());
  private static final String TASK = "registering webhooks";

  /** The API server takes in a configuration through a watch of its own. */
  private static final Duration TAKING_EFFECT = Duration.ofMillis(300);

  private final Connection connection;
  private final Policies policies;
  private final Configurations configurations;
  private final Supplier<Optional<WebhookScope>> scope;
  private final CallerKey key;
  private final Cache<JsonNode, Boolean> verdicts =
      CacheBuilder.newBuilder().maximumSize(2_000).build();
  private final WorkQueue queue = new WorkQueue("webhooks");
  private final List<Runnable> endings = new ArrayList<>();
  private final Map<Ref, Registered> registered = new HashMap<>();
  private List<Object> lastInputs = List.of();
  private volatile Deadline inEffect = Deadline.after(Duration.ZERO);

  private record Registered(JsonNode wanted, JsonNode storedWebhooks) {}

  public Registrar(
      Connection connection,
      Policies policies,
      Configurations configurations,
      Supplier<Optional<WebhookScope>> scope,
      CallerKey key) {
    this.scope = scope;
    this.key = key;

    this.connection = connection;
    this.policies = policies;
    this.configurations = configurations;
    endings.add(policies.changes().listen(this::soon));
    endings.add(connection.discovery().changes().listen(this::soon));
    for (boolean mutating : List.of(true, false)) {
      Informer.Selection ours =
          new Informer.Selection(Configurations.kind(mutating), "", configurations.name(), "");
      endings.add(Informer.start(connection, ours, this)::close);
    }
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
    Registered last = registered.get(ref);
    if (last != null
        && (stored.isMissingNode() || !last.storedWebhooks().equals(stored.path("webhooks")))) {
      registered.remove(ref);
      soon();
    }
  }

  /** Returns once the API server calls the webhooks that the current policies need. */
  public void awaitRegistered() {
    // A policy often comes right after the definition of the kind that it guards.
    connection.discovery().refresh(Api.patiently());
    if (!register()) {
      throw new IllegalStateException("the configuration is not loaded yet");
    }
    Threads.pause(inEffect.remaining());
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
    Configurations.Inputs inputs =
        new Configurations.Inputs(
            policies.current(),
            catalog,
            policies.storedKinds(catalog),
            current,
            key.tokens(),
            this::isAccepted);
    // Deriving reads every policy, and is asked for every few seconds.
    List<Object> essence =
        List.of(inputs.policies(), catalog, current, configurations.sampleAddress(inputs));
    if (essence.equals(lastInputs) && registered.size() == 2) {
      return true;
    }
    for (boolean mutating : List.of(true, false)) {
      ObjectNode wanted = configurations.derive(inputs, mutating);
      Registered last = registered.get(Ref.of(wanted));
      if (last == null || !last.wanted().equals(wanted)) {
        registered.put(Ref.of(wanted), new Registered(wanted, store(wanted).path("webhooks")));
      }
    }
    lastInputs = essence;
    return true;
  }

  private JsonNode store(ObjectNode wanted) {
    JsonNode stored = connection.resources().find(Ref.of(wanted)).orElse(null);
    if (stored != null && Trees.includes(stored, wanted) && hasNoMore(stored, wanted)) {
      return stored;
    }
    JsonNode written;
    if (stored == null) {
      written = connection.resources().create(wanted);
    } else {
      ObjectNode replacement = stored.deepCopy();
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
    Boolean verdict = verdicts.getIfPresent(written);
    if (verdict == null) {
      verdict = rehearse(webhook);
      verdicts.put(written, verdict);
    }
    return verdict;
  }

  private boolean rehearse(ObjectNode webhook) {
    ObjectNode alone = configurations.empty(webhook.has("reinvocationPolicy"));
    alone.putArray("webhooks").add(webhook);
    try {
      connection.resources().rehearse(alone);
      return true;
    } catch (ApiException e) {
      // The name is found to be taken only after the content has been validated.
      if (e.isConflict()) {
        return true;
      }
      if (!e.isInvalid() && e.code() != 400 && e.code() != 413) {
        throw e;
      }
      LOG.log(
          Level.WARNING,
          "{0} goes without some selectors and conditions: {1}",
          webhook.path("name"),
          e.getMessage());
      return false;
    }
  }

  @Override
  public void close() {
    endings.forEach(Runnable::run);
    queue.close();
  }
}
