package dev.pratique.convert.internal.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.pratique.Compilation;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.Operation;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.Status;
import dev.pratique.convert.internal.policy.Translation;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs classic policies and their conversions side by side. Not thread-safe. */
public final class SelfCheck {
  private static final Clock CLOCK =
      Clock.fixed(Instant.parse("2030-01-01T00:00:00Z"), ZoneOffset.UTC);
  private static final EvaluationOptions ALL_PHASES =
      EvaluationOptions.defaults().withPhases(Phase.MUTATE, Phase.values());

  /** A request that was decided otherwise, and how. */
  public record Difference(Probe probe, String account) {}

  /**
   * The requests that were tried, each with what the classic policy did, and the first difference.
   */
  public record Trial(Map<Probe, Effects> tried, Optional<Difference> difference) {}

  private final KindCatalog kinds;
  private final ProbedCluster cluster;
  private final PolicyEngine engine;

  public SelfCheck(KindCatalog kinds, Limits limits) {
    this.kinds = kinds;
    this.cluster = new ProbedCluster(kinds);
    // The limit on steps holds whatever else the machine has to do; one on time would not.
    this.engine =
        PolicyEngine.builder()
            .limits(limits.withTimeout(Duration.ofMinutes(1)))
            .clock(CLOCK)
            .sources(cluster)
            .discovery(kinds::all)
            .build();
  }

  public Compilation compile(List<JsonNode> documents) {
    return engine.compile(Manifests.trees(documents));
  }

  /** Tries the requests that a translation suggests, then some others. */
  public Trial explore(
      PolicySet before,
      PolicySet after,
      Translation translation,
      boolean triesNumbersAsText,
      List<Request> given) {
    Map<Probe, Effects> tried = new LinkedHashMap<>();
    List<Difference> differences = new ArrayList<>();
    Deque<Status> outcomes = new ArrayDeque<>();
    Consumer<Probe> trial =
        probe -> {
          if (differences.isEmpty()) {
            Effects old = effects(before, probe);
            tried.put(probe, old);
            outcomes.add(old.status());
            old.differenceTo(effects(after, probe), probe)
                .ifPresent(account -> differences.add(new Difference(probe, account)));
          }
        };
    new Probes(translation, kinds, triesNumbersAsText).explore(trial, outcomes::getLast);
    Map<String, JsonNode> stored = tried.keySet().iterator().next().stored();
    given.forEach(
        request -> trial.accept(new Probe(request, Json.object(), stored, Probe.Fit.VALID)));
    return new Trial(tried, differences.stream().findFirst());
  }

  /**
   * Tries known requests, and also with the mutations of the new policies in the opposite order.
   */
  public Optional<Difference> repeat(PolicySet before, PolicySet after, Collection<Probe> probes) {
    List<Policy> mutating =
        after.policies().stream()
            .filter(
                policy -> policy.rules().stream().anyMatch(rule -> rule.type() == Rule.Type.MUTATE))
            .toList();
    for (Probe probe : probes) {
      Effects old = effects(before, probe);
      Optional<String> account = old.differenceTo(effects(after, probe), probe);
      if (account.isEmpty()
          && mutating.size() > 1
          && old.objection().isEmpty()
          && probe.request().operation() == Operation.CREATE) {
        boolean isAlike =
            Stream.of(mutating, Lists.reverse(mutating))
                .allMatch(
                    order -> Json.equal(old.resource(), mutatedBy(order, after, probe.request())));
        account =
            isAlike
                ? account
                : Optional.of("the result depends on the order in which the rules run");
      }
      if (account.isPresent()) {
        return Optional.of(new Difference(probe, account.get()));
      }
    }
    return Optional.empty();
  }

  private static JsonNode mutatedBy(List<Policy> order, PolicySet policies, Request request) {
    JsonNode resource = request.resource();
    for (Policy policy : order) {
      Request next = Request.create(resource);
      resource =
          policies
              .evaluate(
                  request.user().map(next::withUser).orElse(next),
                  EvaluationOptions.defaults()
                      .withPhases(Phase.MUTATE)
                      .withPolicies(policy::equals))
              .patchedResource();
    }
    return resource;
  }

  private Effects effects(PolicySet policies, Probe probe) {
    return Effects.of(decide(policies, probe));
  }

  public Decision decide(PolicySet policies, Probe probe) {
    cluster.show(probe);
    return policies.evaluate(probe.request(), ALL_PHASES);
  }
}
