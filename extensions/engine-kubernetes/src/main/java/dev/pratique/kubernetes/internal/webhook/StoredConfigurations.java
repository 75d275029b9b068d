package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Deadline;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.Threads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes webhook configurations to the API server, and only what it takes. Not thread-safe. */
final class StoredConfigurations {
  private static final Logger LOG = System.getLogger(StoredConfigurations.class.getName());

  /** The API server takes in a configuration through a watch of its own. */
  private static final Duration TAKING_EFFECT = Duration.ofMillis(300);

  private record Registered(JsonNode wanted, JsonNode storedWebhooks) {}

  private final Resources resources;
  private final Configurations configurations;
  private final String owner;
  private final Cache<JsonNode, Boolean> verdicts =
      CacheBuilder.newBuilder().maximumSize(2_000).build();
  private final Map<Ref, Registered> registered = new HashMap<>();
  private volatile Deadline inEffect = Deadline.after(Duration.ZERO);

  StoredConfigurations(Resources resources, Configurations configurations, String owner) {
    this.resources = resources;
    this.configurations = configurations;
    this.owner = owner;
  }

  /** Takes note of what a watch saw, and returns whether it has to be written again. */
  boolean noticed(Ref ref, JsonNode stored) {
    Registered last = registered.get(ref);
    boolean differs =
        last != null
            && (stored.isMissingNode() || !last.storedWebhooks().equals(stored.path("webhooks")));
    if (differs) {
      registered.remove(ref);
    }
    return differs;
  }

  void write(ObjectNode wanted, WebhookScope scope) {
    decorate(wanted, scope);
    Registered last = registered.get(Ref.of(wanted));
    if (last == null || !last.wanted().equals(wanted)) {
      JsonNode before = last == null ? MissingNode.getInstance() : last.wanted();
      registered.put(
          Ref.of(wanted), new Registered(wanted, store(wanted, before).path("webhooks")));
    }
  }

  /** Returns once the API server acts on the last write. Any thread may call this. */
  void awaitInEffect() {
    Threads.pause(inEffect.remaining());
  }

  private ObjectNode owned(ObjectNode configuration) {
    if (!owner.isEmpty()) {
      Ref role = new Ref("rbac.authorization.k8s.io/v1", "ClusterRole", "", owner);
      JsonNode stored =
          resources
              .find(role)
              .orElseThrow(() -> new IllegalStateException(role + " does not exist"));
      configuration
          .withObject("/metadata")
          .putArray("ownerReferences")
          .addObject()
          .put("apiVersion", role.apiVersion())
          .put("kind", role.kind())
          .put("name", owner)
          .put("uid", Trees.uid(stored));
    }
    return configuration;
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
    JsonNode stored = resources.find(Ref.of(wanted)).orElse(null);
    JsonNode written;
    if (stored == null) {
      written = resources.create(owned(wanted.deepCopy()));
    } else {
      ObjectNode replacement = owned(stored.deepCopy());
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
      written = resources.replace(replacement);
    }
    inEffect = Deadline.after(TAKING_EFFECT);
    return written;
  }

  private static boolean hasNoMore(JsonNode stored, JsonNode wanted) {
    return Trees.includes(wanted.path("webhooks"), stored.path("webhooks"));
  }

  /** Asks the API server whether it takes the selectors and conditions of a webhook. */
  boolean isAccepted(ObjectNode webhook) {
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
      resources.rehearse(configuration);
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
}
