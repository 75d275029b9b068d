package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.policy.Policies;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.spi.ApiResource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * The cluster, policies and settings that every reconciler works with. Thread-safe.
 *
 * @param excluded tells the stored resources that a rule has to leave alone
 * @param reachesWebhooks tells whether the operator's selectors let the API server call for a
 *     resource with some labels
 * @param resync how often everything is looked at again
 */
public record BackgroundContext(
    Connection connection,
    Policies policies,
    StateStore state,
    BiPredicate<JsonNode, Rule> excluded,
    BiPredicate<Ref, JsonNode> reachesWebhooks,
    WebhookConditions webhookConditions,
    BooleanSupplier exclusionsAreKnown,
    Duration resync,
    Clock clock) {

  public Resources resources() {
    return connection.resources();
  }

  public Catalog catalog() {
    return connection.catalog();
  }

  public Instant now() {
    return clock.instant();
  }

  public boolean excludes(JsonNode resource, Rule rule) {
    return state.holds(resource) || excluded.test(resource, rule);
  }

  public Stream<Rule> rules(Rule.Type... types) {
    List<Rule.Type> wanted = List.of(types);
    return policies.current().policies().stream()
        .flatMap(policy -> policy.rules().stream())
        .filter(rule -> wanted.contains(rule.type()));
  }

  public Optional<Rule> find(RuleId id) {
    return policies.find(id.policy()).stream()
        .flatMap(policy -> policy.rules().stream())
        .filter(rule -> rule.name().equals(id.name()) && rule.type() == id.type())
        .findFirst();
  }

  /** Returns what a generate, mutate-existing or cleanup rule makes of a request. */
  public List<RuleResult> evaluate(Rule rule, Request request) {
    return evaluate(rule, request, optionsFor(rule));
  }

  /** Evaluates a rule with a source of randomness that can be repeated. */
  public List<RuleResult> evaluate(Rule rule, Request request, RandomGenerator random) {
    return evaluate(rule, request, optionsFor(rule).withRandom(random));
  }

  public List<RuleResult> probe(Rule rule, Request request, RandomGenerator random) {
    return evaluate(rule, request, optionsFor(rule).withRandom(random).withoutSideEffects());
  }

  /** Evaluates a rule only to see whether it applies, so that its calls have no effect. */
  public List<RuleResult> probe(Rule rule, Request request) {
    return evaluate(rule, request, optionsFor(rule).withoutSideEffects());
  }

  private static EvaluationOptions optionsFor(Rule rule) {
    PolicyId id = PolicyId.of(rule.policy());
    return (rule.background().mutatesScannedResource()
            ? EvaluationOptions.backgroundScan()
            : EvaluationOptions.defaults())
        .withPhases(rule.type() == Rule.Type.CLEANUP ? Phase.CLEANUP : Phase.GENERATE)
        .withPolicies(policy -> policy.name().equals(id.name()) && PolicyId.of(policy).equals(id));
  }

  private List<RuleResult> evaluate(Rule rule, Request request, EvaluationOptions options) {
    return policies.current().evaluate(request, options).results().stream()
        .filter(result -> result.rule().name().equals(rule.name()))
        .toList();
  }

  /** Visits the stored resources of a kind that a rule can see and does not have to leave alone. */
  public void forEach(Rule rule, ApiResource kind, Consumer<JsonNode> each) {
    Optional<String> home = rule.policy().namespace();
    if (home.isEmpty() || kind.isNamespaced()) {
      resources()
          .forEach(
              kind,
              home.orElse(""),
              "",
              Attempts.isolated(
                  resource -> {
                    if (!excludes(resource, rule)) {
                      each.accept(resource);
                    }
                  }));
    }
  }

  /** Runs a task now, after each change of the policies or kinds, and returns what ends that. */
  public Runnable onChange(Runnable task) {
    Runnable policyChanges = policies.changes().listen(task);
    Runnable kindChanges = connection.discovery().changes().listen(task);
    task.run();
    return () -> {
      policyChanges.run();
      kindChanges.run();
    };
  }

  /** Returns whether policies, kinds and exclusions are known; acting on a part would do harm. */
  public boolean isReady() {
    return policies.isLoaded()
        && connection.discovery().isLoaded()
        && exclusionsAreKnown.getAsBoolean();
  }
}
