package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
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
import java.util.function.Function;

/**
 * Decides which webhooks a set of policies needs.
 *
 * <p>Each {@link Route} has one webhook for what its cluster-wide policies match, in every
 * namespace. What namespaced policies match beyond that is added to it under a condition on the
 * namespace, so that denials have Kyverno's name. If it is too broad for that, or the route has no
 * such webhook, it goes into further webhooks that select only their namespaces, one for all
 * namespaces that need the same. A request so causes one call for each route, which evaluates both
 * sorts of policy in Kyverno's order, and a namespaced policy never makes the API server call for
 * anything outside its namespace.
 */
final class WebhookPlan {
  static final int DEFAULT_TIMEOUT = 10;
  private static final int LONGEST_TIMEOUT = 30;
  private static final String CLUSTER = "";

  /** How much one webhook's condition may list, since the API server tests it on each request. */
  private static final int MOST_CONFINED = 200;

  /** How much of its own conditions one namespace may put into the configuration. */
  private static final int LONGEST_CONDITIONS = 2_048;

  /**
   * One webhook.
   *
   * @param namespaces the only namespaces that it is for; empty if it is for all
   * @param unconverted the {@code group/version}s for which it is not called
   * @param confined the requests for which it is called only in some namespaces, each as {@link
   *     Coverage#requests} names it
   */
  record Webhook(
      Route route,
      Coverage coverage,
      SortedSet<String> namespaces,
      Set<Policy> policies,
      Set<String> unconverted,
      SetMultimap<String, String> confined) {
    int timeoutSeconds() {
      int longest =
          policies.stream().mapToInt(it -> it.webhook().timeoutSeconds().orElse(0)).max().orElse(0);
      boolean standsAlone = !route.policy().isEmpty() && longest > 0;
      return Math.min(standsAlone ? longest : Math.max(longest, DEFAULT_TIMEOUT), LONGEST_TIMEOUT);
    }

    /** Returns the conditions that all its policies have, which the API server can so test. */
    JsonNode conditions() {
      JsonNode shared = common(policy -> policy.webhook().matchConditions());
      boolean fits =
          namespaces.isEmpty()
              ? !route.policy().isEmpty()
              : shared.toString().length() <= LONGEST_CONDITIONS;
      return fits ? shared : MissingNode.getInstance();
    }

    /** Returns a setting if all its policies agree on it, or else a missing node. */
    JsonNode common(Function<Policy, JsonNode> setting) {
      List<JsonNode> distinct = policies.stream().map(setting).distinct().toList();
      return distinct.size() == 1 ? distinct.get(0) : MissingNode.getInstance();
    }
  }

  private final Catalog catalog;
  private final Set<GroupResource> policyKinds;
  private final boolean compact;
  private final boolean takesChanges;
  private final Map<Route, SortedMap<String, Webhook>> byRoute =
      new TreeMap<>(
          Comparator.comparing((Route it) -> it.changesOnly())
              .thenComparing(it -> it.path("", null)));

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
        route,
        new Coverage(policyKinds),
        new TreeSet<>(),
        new LinkedHashSet<>(),
        unconverted,
        TreeMultimap.create());
  }

  List<Webhook> webhooks() {
    List<Webhook> all = new ArrayList<>();
    for (SortedMap<String, Webhook> byNamespace : byRoute.values()) {
      Webhook cluster = byNamespace.get(CLUSTER);
      Coverage joining = new Coverage(policyKinds);
      Map<Object, Webhook> alike = new LinkedHashMap<>();
      for (Webhook own : byNamespace.values()) {
        if (own.namespaces().isEmpty()) {
          all.add(own);
          continue;
        }
        Coverage rest =
            cluster == null ? own.coverage() : own.coverage().without(cluster.coverage(), catalog);
        if (cluster != null && canJoin(cluster, own, rest)) {
          joining.addAll(rest);
          rest.requests().forEach(request -> cluster.confined().putAll(request, own.namespaces()));
        } else if (!rest.isEmpty()) {
          Object needs =
              compact
                  ? ""
                  : List.of(rest.toJson(), rest.leftOut(), own.timeoutSeconds(), own.conditions());
          Webhook shared =
              alike.computeIfAbsent(needs, any -> empty(own.route(), own.unconverted()));
          shared.coverage().addAll(rest);
          shared.namespaces().addAll(own.namespaces());
          shared.policies().addAll(own.policies());
        }
      }
      if (cluster != null) {
        cluster.coverage().addAll(joining);
      }
      all.addAll(alike.values());
    }
    return all;
  }

  private static boolean canJoin(Webhook cluster, Webhook own, Coverage rest) {
    return rest.namesEachResource()
        && own.timeoutSeconds() <= cluster.timeoutSeconds()
        && cluster.confined().size() + rest.requests().size() <= MOST_CONFINED;
  }
}
