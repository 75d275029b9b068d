package dev.pratique.kubernetes.internal.webhook;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides which policies a call evaluates, although an edit may have moved a policy to another
 * webhook. The registration can then be older than this replica's policies, or newer. Thread-safe.
 *
 * <p>A shared webhook's path therefore has a digest of where the policies were when it was
 * registered. A replica that has had the same placement follows it, so each policy is evaluated by
 * exactly one call. One that has not cannot tell which call is meant for a policy, and evaluates it
 * in each. Cluster-wide policies have a digest of their own, which no tenant can change.
 */
public final class Placements {
  private record Name(String kind, Optional<String> namespace, String name) {
    static Name of(Policy policy) {
      return new Name(policy.kind(), policy.namespace(), policy.name());
    }
  }

  /** Lists only the unusual places, so that most new policies change no path. */
  private record Placement(String digest, Map<Name, Route.Place> unusual) {
    static Placement of(List<Policy> policies, boolean namespaced) {
      Map<Name, Route.Place> unusual = new HashMap<>();
      for (Policy policy : policies) {
        Route.Place place = Route.Place.of(policy);
        if (policy.namespace().isPresent() == namespaced && !place.equals(Route.Place.USUAL)) {
          unusual.put(Name.of(policy), place);
        }
      }
      List<String> lines =
          unusual.entrySet().stream()
              .map(
                  it ->
                      String.join(
                          " ",
                          it.getKey().kind(),
                          it.getKey().namespace().orElse(""),
                          it.getKey().name(),
                          it.getValue().failurePolicy().name(),
                          String.valueOf(it.getValue().isOwn())))
              .sorted()
              .toList();
      return new Placement(lines.isEmpty() ? "0" : Trees.hash(Trees.of(lines)), unusual);
    }

    Route.Place placeOf(Policy policy) {
      return unusual.isEmpty()
          ? Route.Place.USUAL
          : unusual.getOrDefault(Name.of(policy), Route.Place.USUAL);
    }
  }

  /** The recent placements of the cluster-wide policies, or of the namespaced ones. */
  private static final class History {
    private final Cache<String, Placement> recent =
        CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(16).build();
    private volatile Placement latest = Placement.of(List.of(), false);

    void add(Placement placement) {
      recent.put(latest.digest(), latest);
      latest = placement;
    }

    @Nullable Placement find(String digest) {
      Placement last = latest;
      return last.digest().equals(digest) ? last : recent.getIfPresent(digest);
    }
  }

  /** What a path says of the placement that it was registered for. */
  public record Digests(String clusterWide, String namespaced) {
    static Digests of(List<Policy> policies) {
      return new Digests(
          Placement.of(policies, false).digest(), Placement.of(policies, true).digest());
    }
  }

  private final History clusterWide = new History();
  private final History namespaced = new History();
  private volatile @Nullable PolicySet noted;

  /** Remembers where the policies of a set are, and returns it. */
  public PolicySet note(PolicySet set) {
    if (!set.equals(noted)) {
      add(set);
    }
    return set;
  }

  private synchronized void add(PolicySet set) {
    if (!set.equals(noted)) {
      clusterWide.add(Placement.of(set.policies(), false));
      namespaced.add(Placement.of(set.policies(), true));
      noted = set;
    }
  }

  /** Returns whether a call evaluates a policy. */
  public boolean serves(Route.Call call, Policy policy) {
    Route.Place place = registeredPlace(call, policy);
    return place == null ? call.route().couldServe(policy) : call.route().serves(policy, place);
  }

  /**
   * Returns whether a call from the API server leaves the rest of a rule's work to be done. Only
   * one call does, since the work need not be idempotent.
   */
  public boolean followsUp(Route.Call call, Rule rule) {
    Route.Place place = registeredPlace(call, rule.policy());
    return call.route().followsUp(rule, place == null ? Route.Place.of(rule.policy()) : place);
  }

  private Route.@Nullable Place registeredPlace(Route.Call call, Policy policy) {
    Digests digests = call.placement();
    if (digests == null) {
      return Route.Place.of(policy);
    }
    Placement placement =
        policy.namespace().isEmpty()
            ? clusterWide.find(digests.clusterWide())
            : namespaced.find(digests.namespaced());
    return placement == null ? null : placement.placeOf(policy);
  }
}
