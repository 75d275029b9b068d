package dev.pratique.kubernetes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Incubating;
import dev.pratique.RequestExclusions;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.webhook.ConfiguredValues;
import dev.pratique.kubernetes.internal.webhook.WebhookScope;
import dev.pratique.spi.ApiResource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the controller runs, and what it leaves alone. Its own namespace, {@code kube-system} and
 * {@code kube-node-lease} are always left out, so that it can start again while its webhooks are
 * down. Thread-safe: each {@code with} method returns a copy.
 */
public final class Exclusions {
  private static final String DEFAULT_FILTERS = "[*/*,kube-public,*]";

  /** Busy kinds, which wildcards and the rules generated for Pod controllers are kept away from. */
  private static final String DEFAULT_YIELDING_FILTERS =
      """
      [/*/Event,*,*] [events.k8s.io/*/Event,*,*] [/*/Node/*,*,*] [/*/Binding,*,*] [/*/Pod/binding,*,*]
      [apps/*/ReplicaSet/*,*,*] [apiregistration.k8s.io/*/APIService/*,*,*]
      [authentication.k8s.io/*/TokenReview,*,*] [authentication.k8s.io/*/SelfSubjectReview,*,*]
      [authorization.k8s.io/*/SubjectAccessReview,*,*] [authorization.k8s.io/*/SelfSubjectAccessReview,*,*]
      [wgpolicyk8s.io/*/PolicyReport,*,*] [wgpolicyk8s.io/*/ClusterPolicyReport,*,*]
      """;

  private static final List<String> DEFAULT_GROUPS = List.of("system:nodes");

  /** What follows from one version of the ConfigMap. */
  private record Derived(ConfiguredValues values, RequestExclusions requests) {}

  private final String ownNamespace;
  private final List<String> namespaces;
  private final Set<String> allNamespaces = new TreeSet<>();
  private final @Nullable String resourceFilters;
  private final List<String> users;
  private final @Nullable List<String> groups;
  private final @Nullable LiveConfiguration configuration;
  private volatile @Nullable Derived derived;

  private Exclusions(
      String ownNamespace,
      List<String> namespaces,
      @Nullable String resourceFilters,
      List<String> users,
      @Nullable List<String> groups,
      @Nullable LiveConfiguration configuration) {
    this.ownNamespace = requireNonNull(ownNamespace);
    this.namespaces = List.copyOf(namespaces);
    this.resourceFilters = resourceFilters;
    this.users = List.copyOf(users);
    this.groups = groups;
    this.configuration = configuration;
    allNamespaces.addAll(namespaces);
    allNamespaces.addAll(List.of(ownNamespace, "kube-system", "kube-node-lease"));
  }

  /**
   * Returns the exclusions of a controller in this namespace, after those of Kyverno's Helm chart:
   * the group {@code system:nodes}, Kubernetes' own namespaces, and kinds such as Event, Node and
   * ReplicaSet. A rule that names such a kind itself still applies to it.
   *
   * @throws IllegalArgumentException if no namespace can have that name
   */
  public static Exclusions forControllerIn(String namespace) {
    ResourceNames.requireDnsLabel("namespace", namespace);
    return new Exclusions(namespace, List.of(), null, List.of(), null, null);
  }

  /**
   * Sets the further namespaces for which the API server never calls.
   *
   * @throws IllegalArgumentException if one is not a name; only filters can have wildcards
   */
  public Exclusions withNamespaces(List<String> namespaces) {
    namespaces.forEach(name -> ResourceNames.requireDnsLabel("namespace", name));
    return new Exclusions(ownNamespace, namespaces, resourceFilters, users, groups, configuration);
  }

  /**
   * Replaces the default {@linkplain AdmissionWebhook.Builder#resourceFilters filters}. Unlike
   * those, these also hold against a rule that names the kind.
   *
   * @throws IllegalArgumentException if they are malformed
   */
  public Exclusions withResourceFilters(String resourceFilters) {
    RequestExclusions.none().withResourceFilters(resourceFilters);
    return new Exclusions(ownNamespace, namespaces, resourceFilters, users, groups, configuration);
  }

  /** Sets the users whose requests are admitted unevaluated. */
  public Exclusions withUsers(List<String> users) {
    return new Exclusions(ownNamespace, namespaces, resourceFilters, users, groups, configuration);
  }

  /** Replaces the groups whose requests are admitted unevaluated. */
  public Exclusions withGroups(List<String> groups) {
    return new Exclusions(
        ownNamespace, namespaces, resourceFilters, users, List.copyOf(groups), configuration);
  }

  /**
   * Adds the filters, users, groups, roles and webhook selectors of Kyverno's ConfigMap, as they
   * are at each request. Its filters and groups take the place of the default ones.
   */
  @Incubating
  public Exclusions following(LiveConfiguration configuration) {
    return new Exclusions(
        ownNamespace, namespaces, resourceFilters, users, groups, requireNonNull(configuration));
  }

  String ownNamespace() {
    return ownNamespace;
  }

  ConfiguredValues configured() {
    return configuration == null ? ConfiguredValues.NONE : configuration.values();
  }

  /** Returns nothing until the ConfigMap is known, since it may narrow the webhooks. */
  Optional<WebhookScope> webhookScope() {
    return isKnown(Duration.ZERO)
        ? Optional.of(configured().scope(allNamespaces))
        : Optional.empty();
  }

  /** Returns whether the ConfigMap's selectors let the API server call for a resource. */
  boolean isSelected(Ref ref, JsonNode labels, Resources resources) {
    boolean isNamespace = ref.apiVersion().equals("v1") && ref.kind().equals("Namespace");
    return configured()
        .scope(allNamespaces)
        .selects(
            labels,
            () ->
                isNamespace
                    ? Optional.of(labels)
                    : resources
                        .find(new Ref("v1", "Namespace", "", ref.namespace()))
                        .map(namespace -> namespace.at("/metadata/labels")));
  }

  boolean isKnown(Duration patience) {
    return configuration == null || configuration.awaitLoaded(patience);
  }

  RequestExclusions ofRequests() {
    ConfiguredValues values = configured();
    Derived known = derived;
    if (known == null || !known.values().equals(values)) {
      known = new Derived(values, derive(values));
      derived = known;
    }
    return known.requests();
  }

  private RequestExclusions derive(ConfiguredValues values) {
    List<String> filters =
        Stream.concat(Stream.ofNullable(resourceFilters), values.resourceFilters().stream())
            .toList();
    Optional<List<String>> configuredGroups = values.names("excludeGroups");
    List<String> ownGroups =
        requireNonNullElse(groups, configuredGroups.isPresent() ? List.of() : DEFAULT_GROUPS);
    return RequestExclusions.none()
        .withResourceFilters(
            "[*/*,kube-node-lease,*] "
                + (filters.isEmpty() ? DEFAULT_FILTERS : String.join(" ", filters)))
        .withYieldingFilters(filters.isEmpty() ? DEFAULT_YIELDING_FILTERS : "")
        .withUsers(both(users, values.names("excludeUsernames")))
        .withGroups(both(ownGroups, configuredGroups))
        .withRoles(values.names("excludeRoles").orElse(List.of()))
        .withClusterRoles(values.names("excludeClusterRoles").orElse(List.of()));
  }

  private static List<String> both(List<String> own, Optional<List<String>> configured) {
    return Stream.concat(own.stream(), configured.stream().flatMap(List::stream)).toList();
  }

  /**
   * Returns whether a rule would not have seen the creation of a resource.
   *
   * @param rule null for work that no rule asked for
   * @throws IllegalStateException while the ConfigMap, which may protect the resource, is not known
   */
  boolean covers(JsonNode resource, @Nullable Rule rule, Catalog catalog) {
    if (!isKnown(Duration.ofSeconds(10))) {
      throw new IllegalStateException("the configuration is not loaded yet");
    }
    Ref ref = Ref.of(resource);
    ApiResource kind =
        catalog
            .find(ref.apiVersion(), ref.kind())
            .orElseGet(() -> ApiResource.clusterScoped(ref.apiVersion(), ref.kind(), ""));
    boolean isNamespace = kind.group().isEmpty() && kind.kind().equals("Namespace");
    String namespace = isNamespace ? ref.name() : ref.namespace();
    return allNamespaces.contains(namespace)
        || (rule == null
            ? ofRequests().filters(kind, "", namespace, ref.name())
            : ofRequests().filters(rule, kind, "", namespace, ref.name()));
  }
}
