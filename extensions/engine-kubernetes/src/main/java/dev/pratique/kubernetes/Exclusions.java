package dev.pratique.kubernetes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.webhook.ResourceFilters;
import dev.pratique.kubernetes.internal.webhook.WebhookScope;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Where the controller runs, and what it leaves alone. Its own namespace and {@code kube-system}
 * are always left out, so that it can start again while its webhooks are down. Immutable: each
 * {@code with} method returns a copy.
 */
public final class Exclusions {
  private static final String DEFAULT_FILTERS =
      "[*/*,kube-public,*] [*/*,kube-node-lease,*] [Event,*,*] [Node,*,*] [Node/*,*,*]"
          + " [APIService,*,*] [APIService/*,*,*] [TokenReview,*,*] [SubjectAccessReview,*,*]"
          + " [SelfSubjectAccessReview,*,*] [SelfSubjectReview,*,*] [Binding,*,*] [Pod/binding,*,*]"
          + " [ReplicaSet,*,*] [ReplicaSet/*,*,*] [PolicyReport,*,*] [ClusterPolicyReport,*,*]";

  private final String ownNamespace;
  private final List<String> namespaces;
  private final String resourceFilters;
  private final List<String> users;
  private final List<String> groups;

  private Exclusions(
      String ownNamespace,
      List<String> namespaces,
      String resourceFilters,
      List<String> users,
      List<String> groups) {
    this.ownNamespace = requireNonNull(ownNamespace);
    this.namespaces = List.copyOf(namespaces);
    this.resourceFilters = requireNonNull(resourceFilters);
    this.users = List.copyOf(users);
    this.groups = List.copyOf(groups);
  }

  /**
   * Returns the exclusions of a controller in this namespace, after those of Kyverno's Helm chart:
   * the group {@code system:nodes}, Kubernetes' own namespaces, and kinds such as Event, Node and
   * ReplicaSet.
   *
   * @throws IllegalArgumentException if no namespace can have that name
   */
  public static Exclusions forControllerIn(String namespace) {
    ResourceNames.requireDnsLabel("namespace", namespace);
    return new Exclusions(
        namespace, List.of(), DEFAULT_FILTERS, List.of(), List.of("system:nodes"));
  }

  /**
   * Sets the further namespaces for which the API server never calls.
   *
   * @throws IllegalArgumentException if one is not a name; only filters can have wildcards
   */
  public Exclusions withNamespaces(List<String> namespaces) {
    namespaces.forEach(name -> ResourceNames.requireDnsLabel("namespace", name));
    return new Exclusions(ownNamespace, namespaces, resourceFilters, users, groups);
  }

  /**
   * Replaces the default {@linkplain AdmissionWebhook.Builder#resourceFilters filters}.
   *
   * @throws IllegalArgumentException if they are malformed
   */
  public Exclusions withResourceFilters(String resourceFilters) {
    withoutPolicies().resourceFilters(resourceFilters);
    return new Exclusions(ownNamespace, namespaces, resourceFilters, users, groups);
  }

  /** Sets the users whose requests are admitted unevaluated. */
  public Exclusions withUsers(List<String> users) {
    return new Exclusions(ownNamespace, namespaces, resourceFilters, users, groups);
  }

  /** Replaces the groups whose requests are admitted unevaluated. */
  public Exclusions withGroups(List<String> groups) {
    return new Exclusions(ownNamespace, namespaces, resourceFilters, users, groups);
  }

  String ownNamespace() {
    return ownNamespace;
  }

  Set<String> allNamespaces() {
    Set<String> all = new TreeSet<>(namespaces);
    all.addAll(List.of(ownNamespace, "kube-system", "kube-node-lease"));
    return all;
  }

  Optional<WebhookScope> webhookScope() {
    return Optional.of(WebhookScope.excluding(allNamespaces()));
  }

  /** Returns a test of whether the creation of a resource would have gone unevaluated. */
  Predicate<JsonNode> ofStoredResources() {
    Set<String> unseen = allNamespaces();
    AdmissionWebhook filters = withoutPolicies().build();
    return resource -> {
      Ref ref = Ref.of(resource);
      String namespace = ref.kind().equals("Namespace") ? ref.name() : ref.namespace();
      return unseen.contains(namespace) || ResourceFilters.cover(filters, ref, namespace);
    };
  }

  private AdmissionWebhook.Builder withoutPolicies() {
    PolicySet none = PolicyEngine.create().newStore().current();
    return newWebhook(() -> none);
  }

  AdmissionWebhook.Builder newWebhook(Supplier<PolicySet> policies) {
    return AdmissionWebhook.builder(policies)
        .resourceFilters(resourceFilters)
        .excludeUsers(users)
        .excludeGroups(groups);
  }
}
