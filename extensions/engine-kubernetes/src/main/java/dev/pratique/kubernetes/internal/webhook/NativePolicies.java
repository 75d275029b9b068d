package dev.pratique.kubernetes.internal.webhook;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.pratique.NativeTranslation;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.internal.value.json.Json;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.Enforcement;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a ValidatingAdmissionPolicy or MutatingAdmissionPolicy, with its binding, for each stored
 * policy that asks for one. Only {@link #stateOf} is thread-safe.
 *
 * <p>No request may go unchecked while a policy changes hands. It therefore keeps its webhook until
 * all its native resources have been stored, as they are wanted now, for a while; and one that is
 * no longer wanted is deleted only once the webhook is back. {@link Registrar} calls {@link #plan},
 * registers the webhooks, and then calls {@link #write}.
 */
final class NativePolicies {
  private static final Logger LOG = System.getLogger(NativePolicies.class.getName());
  private static final String GROUP = "admissionregistration.k8s.io";
  private static final String MANAGED_BY = "app.kubernetes.io/managed-by";
  static final String LABEL = MANAGED_BY + "=kyverno";

  /** Tells ours from Kyverno's, which have the same names, label and owners. */
  private static final String WRITTEN_HERE = "pratique.dev/generated";

  /** An API server compiles changed policies once a second, and nothing says when it has. */
  static final Duration TAKING_EFFECT = Duration.ofSeconds(3);

  /** How long what the API server refused is left alone. */
  private static final Duration REST = Duration.ofSeconds(30);

  private record Wish(
      Policy policy, List<ObjectNode> resources, List<String> obstacles, List<String> gaps) {}

  /** The outcome of one write: what the server made of the {@code spec}, or why it refused it. */
  private record Written(JsonNode wanted, JsonNode storedSpec, String refusal, Instant at) {}

  private final Resources resources;
  private final Clock clock;
  private final boolean enabled;
  private final Map<Ref, Written> written = new HashMap<>();
  private final Map<Ref, JsonNode> generated = new HashMap<>();
  private List<Wish> wishes = List.of();
  private List<Object> plannedFor = List.of();
  private volatile Map<PolicyId, Enforcement.Native> states = Map.of();

  /** If it is not {@code enabled}, it only deletes what this controller has written earlier. */
  NativePolicies(Resources resources, Clock clock, boolean enabled) {
    this.enabled = enabled;
    this.resources = resources;
    this.clock = clock;
  }

  /** Returns the native kinds that a cluster serves. */
  static Set<ApiResource> kinds(Catalog catalog) {
    return Stream.of("Validating", "Mutating")
        .flatMap(side -> Stream.of(side + "AdmissionPolicy", side + "AdmissionPolicyBinding"))
        .flatMap(kind -> catalog.preferred(GROUP, kind).stream())
        .collect(Collectors.toSet());
  }

  /** Takes note of a labelled resource, and returns whether that calls for work. */
  boolean noticed(Ref ref, JsonNode stored) {
    if (ownerOf(stored).isPresent()
        && (enabled || stored.at("/metadata/annotations").has(WRITTEN_HERE))) {
      generated.put(ref, stored);
    } else {
      generated.remove(ref);
    }
    Written last = written.get(ref);
    if (last != null
        && last.refusal().isEmpty()
        && !last.storedSpec().equals(stored.path("spec"))) {
      written.remove(ref);
      return true;
    }
    return last == null && generated.containsKey(ref);
  }

  /** Works out what is wanted, and returns the policies that can do without a webhook. */
  Set<Policy> plan(PolicySet policies, Catalog catalog, Set<String> excludedNamespaces) {
    List<Object> inputs = List.of(policies, catalog, excludedNamespaces);
    if (enabled && !inputs.equals(plannedFor)) {
      wishes =
          policies.policies().stream()
              .flatMap(it -> wish(it, policies.translate(it), catalog, excludedNamespaces).stream())
              .toList();
      plannedFor = inputs;
    }
    return wishes.stream()
        .filter(it -> it.obstacles().isEmpty() && it.gaps().isEmpty())
        .filter(it -> it.resources().stream().allMatch(this::isInForce))
        .map(Wish::policy)
        .collect(Collectors.toSet());
  }

  private boolean isInForce(JsonNode wanted) {
    Written last = written.get(Ref.of(wanted));
    return last != null
        && last.wanted().equals(wanted)
        && last.refusal().isEmpty()
        && !clock.instant().isBefore(last.at().plus(TAKING_EFFECT));
  }

  private static Optional<Wish> wish(
      Policy policy, NativeTranslation translation, Catalog catalog, Set<String> excluded) {
    if (!translation.isRequested()) {
      return Optional.empty();
    }
    List<String> obstacles = new ArrayList<>(translation.obstacles());
    if (obstacles.isEmpty() && policy.namespace().isPresent()) {
      obstacles.add("A namespaced policy makes no cluster-wide resources.");
    }
    List<ObjectNode> all = new ArrayList<>();
    for (JsonNode resource : translation.resources()) {
      String kind = Json.text(resource, "kind");
      catalog
          .preferred(GROUP, kind)
          .ifPresentOrElse(
              served -> all.add(stored(resource, served, owner(policy, catalog), excluded)),
              () -> obstacles.add("The cluster does not serve " + kind + "."));
    }
    return Optional.of(
        new Wish(policy, obstacles.isEmpty() ? all : List.of(), obstacles, translation.gaps()));
  }

  private static ObjectNode stored(
      JsonNode translated, ApiResource kind, JsonNode owner, Set<String> excluded) {
    ObjectNode resource = translated.<ObjectNode>deepCopy().put("apiVersion", kind.apiVersion());
    resource.withObject("/metadata/labels").put(MANAGED_BY, "kyverno");
    resource.withObject("/metadata/annotations").put(WRITTEN_HERE, "true");
    resource.withObject("/metadata").putArray("ownerReferences").add(owner);
    if (kind.kind().endsWith("Binding")) {
      Selectors.add(
          resource.withObject("/spec/matchResources/namespaceSelector"),
          Selectors.NAMESPACE_NAME,
          "NotIn",
          excluded);
    }
    return resource;
  }

  private static JsonNode owner(Policy policy, Catalog catalog) {
    // The version in which Kyverno refers to its newer kinds.
    String apiVersion =
        catalog
            .find("policies.kyverno.io/v1beta1", policy.kind())
            .map(ApiResource::apiVersion)
            .orElse(policy.apiVersion());
    return Trees.object()
        .put("apiVersion", apiVersion)
        .put("kind", policy.kind())
        .put("name", policy.name())
        .put("uid", policy.uid());
  }

  /** Returns the kind and name of the policy that a resource was generated for. */
  private static Optional<String> ownerOf(JsonNode resource) {
    return Streams.stream(resource.path("metadata").path("ownerReferences"))
        .filter(owner -> Json.text(owner, "apiVersion").matches("(policies\\.)?kyverno\\.io/.*"))
        .map(owner -> Json.text(owner, "kind") + "/" + Json.text(owner, "name"))
        .findFirst();
  }

  /**
   * Stores what the last plan wants, and deletes the rest. Returns whether a state has changed.
   *
   * @param awaitWebhooks returns once the API server calls the webhooks that were just registered
   */
  boolean write(Runnable awaitWebhooks) {
    Map<PolicyId, Enforcement.Native> next = new HashMap<>();
    Set<Ref> wanted = new HashSet<>();
    Set<Ref> kept = new HashSet<>();
    for (Wish wish : wishes) {
      List<Ref> refs = wish.resources().stream().map(Ref::of).toList();
      List<String> problems = new ArrayList<>(wish.obstacles());
      for (ObjectNode resource : wish.resources()) {
        // A binding would put in force whatever else has its policy's name.
        if (problems.isEmpty()) {
          write(resource).ifPresent(problems::add);
        }
      }
      wanted.addAll(refs);
      kept.addAll(problems.isEmpty() ? refs : List.of());
      next.put(
          PolicyId.of(wish.policy()),
          new Enforcement.Native(
              problems.isEmpty(), String.join(" ", problems.isEmpty() ? wish.gaps() : problems)));
    }
    written.keySet().retainAll(wanted);
    for (Ref ref : Set.copyOf(Sets.difference(generated.keySet(), kept))) {
      awaitWebhooks.run();
      delete(ref);
    }
    boolean changed = !next.equals(states);
    states = next;
    return changed;
  }

  private Optional<String> write(ObjectNode wanted) {
    Ref ref = Ref.of(wanted);
    Written last = written.get(ref);
    if (last == null
        || !last.wanted().equals(wanted)
        || (!last.refusal().isEmpty() && clock.instant().isAfter(last.at().plus(REST)))) {
      last = attempt(wanted);
      written.put(ref, last);
    }
    return Optional.of(last.refusal()).filter(text -> !text.isEmpty());
  }

  private Written attempt(ObjectNode wanted) {
    Ref ref = Ref.of(wanted);
    String refusal = ref + " exists, and was not generated for this policy.";
    try {
      JsonNode stored = resources.find(ref).orElse(null);
      if (stored == null || ownerOf(stored).equals(ownerOf(wanted))) {
        JsonNode result =
            stored == null ? resources.create(wanted) : resources.replace(updated(stored, wanted));
        return new Written(wanted, result.path("spec"), "", clock.instant());
      }
    } catch (ApiException e) {
      // Any other failure says nothing about the resource, and is tried again.
      if (!e.isInvalid() && !e.isForbidden() && e.code() != 400) {
        throw e;
      }
      refusal = e.getMessage();
    }
    LOG.log(Level.WARNING, "cannot generate {0}, so its policy keeps a webhook: {1}", ref, refusal);
    return new Written(wanted, MissingNode.getInstance(), refusal, clock.instant());
  }

  private static ObjectNode updated(JsonNode stored, JsonNode wanted) {
    ObjectNode update = stored.deepCopy();
    update.set("spec", wanted.path("spec"));
    update.withObject("/metadata/labels").put(MANAGED_BY, "kyverno");
    update.withObject("/metadata/annotations").put(WRITTEN_HERE, "true");
    update.withObject("/metadata").set("ownerReferences", wanted.at("/metadata/ownerReferences"));
    return update;
  }

  private void delete(Ref ref) {
    try {
      resources.deleteUnchanged(requireNonNull(generated.get(ref)), "");
      generated.remove(ref);
    } catch (ApiException e) {
      // After a conflict the watch brings the newer version.
      if (!e.isConflict()) {
        LOG.log(Level.WARNING, "cannot delete {0}: {1}", ref, e.getMessage());
      }
    }
  }

  Enforcement.Native stateOf(PolicyId policy) {
    return states.getOrDefault(policy, Enforcement.Native.NOT_ASKED_FOR);
  }
}
