package dev.pratique.kubernetes.internal.webhook;

import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.client.Catalog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Decides which webhooks a set of policies needs.
 *
 * <p>Each {@link Route} has one webhook for what its cluster-wide policies match, in every
 * namespace. What namespaced policies match beyond that goes into further webhooks on the same
 * route that select only their namespaces, one for all namespaces that need the same. A request so
 * causes one call for each route, which evaluates both sorts of policy in Kyverno's order, and a
 * namespaced policy never makes the API server call for anything outside its namespace.
 */
final class WebhookPlan {
  static final int DEFAULT_TIMEOUT = 10;
  private static final int LONGEST_TIMEOUT = 30;
  private static final String CLUSTER = "";

  /**
   * One webhook.
   *
   * @param namespaces the only namespaces that it is for; empty if it is for all
   * @param unconverted the {@code group/version}s for which it is not called
   */
  record Webhook(
      Route route,
      Coverage coverage,
      SortedSet<String> namespaces,
      Set<Policy> policies,
      Set<String> unconverted) {
    int timeoutSeconds() {
      int longest =
          policies.stream().mapToInt(it -> it.webhook().timeoutSeconds().orElse(0)).max().orElse(0);
      return Math.min(Math.max(longest, DEFAULT_TIMEOUT), LONGEST_TIMEOUT);
    }

    void addAll(Webhook other) {
      coverage.addAll(other.coverage);
      namespaces.addAll(other.namespaces);
      policies.addAll(other.policies);
    }
  }

  private final Catalog catalog;
  private final Set<GroupResource> policyKinds;
  private final boolean compact;
  private final boolean takesChanges;
  private final Map<Route, SortedMap<String, Webhook>> byRoute =
      new TreeMap<>(
          Comparator.comparing((Route it) -> it.changesOnly()).thenComparing(it -> it.path("")));

  /**
   * @param compact whether to make as few webhooks as can be, for a configuration that is too large
   * @param takesChanges whether calls can lead to background work
   */
  WebhookPlan(
      Catalog catalog, Set<GroupResource> policyKinds, boolean compact, boolean takesChanges) {
    this.catalog = catalog;
    this.policyKinds = policyKinds;
    this.compact = compact;
    this.takesChanges = takesChanges;
  }

  void add(Policy policy, boolean mutating) {
    Route route =
        compact ? Route.all(mutating, policy.failurePolicy()) : Route.of(mutating, policy);
    for (Rule rule : policy.rules()) {
      RuleTargets targets = new RuleTargets(rule, mutating, catalog, policyKinds);
      add(route, policy, targets);
      if (takesChanges && !route.failsOpen() && Route.changesOthers(rule)) {
        add(route.forChanges(), policy, targets);
      }
    }
  }

  private void add(Route route, Policy policy, RuleTargets targets) {
    add(route, policy, targets.direct(), Set.of());
    targets
        .converted()
        .forEach(
            (conversion, it) ->
                add(route.converting(conversion), policy, it.coverage(), it.apiVersionsNamed()));
  }

  private void add(Route route, Policy policy, Coverage coverage, Set<String> unconverted) {
    if (!coverage.isEmpty()) {
      Webhook webhook =
          byRoute
              .computeIfAbsent(route, any -> new TreeMap<>())
              .computeIfAbsent(
                  policy.namespace().orElse(CLUSTER), any -> empty(route, unconverted));
      webhook.coverage().addAll(coverage);
      webhook.policies().add(policy);
      policy.namespace().ifPresent(name -> webhook.namespaces().add(name));
    }
  }

  private Webhook empty(Route route, Set<String> unconverted) {
    return new Webhook(
        route, new Coverage(policyKinds), new TreeSet<>(), new LinkedHashSet<>(), unconverted);
  }

  List<Webhook> webhooks() {
    List<Webhook> all = new ArrayList<>();
    for (SortedMap<String, Webhook> byNamespace : byRoute.values()) {
      Webhook cluster = byNamespace.get(CLUSTER);
      Map<Object, Webhook> alike = new LinkedHashMap<>();
      for (Webhook own : byNamespace.values()) {
        if (own.namespaces().isEmpty()) {
          all.add(own);
          continue;
        }
        Coverage rest =
            cluster == null ? own.coverage() : own.coverage().without(cluster.coverage(), catalog);
        if (!rest.isEmpty()) {
          Object needs =
              compact ? "" : List.of(rest.toJson(), rest.leftOut(), own.timeoutSeconds());
          alike
              .computeIfAbsent(needs, any -> empty(own.route(), own.unconverted()))
              .addAll(
                  new Webhook(
                      own.route(), rest, own.namespaces(), own.policies(), own.unconverted()));
        }
      }
      all.addAll(alike.values());
    }
    return all;
  }
}
