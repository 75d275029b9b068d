package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.policy.Policies;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.report.Reports;
import dev.pratique.spi.ApiResource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What every reconciler works with.
 *
 * @param excluded tells the resources for which no webhook would evaluate a request
 * @param resync how often everything is looked at again
 */
public record Workplace(
    Connection connection,
    Policies policies,
    StateStore state,
    Predicate<JsonNode> excluded,
    Duration resync) {
  public static final Reports REPORTS = Reports.policyReports();

  /** Returns whether the cluster has the kind of report that a namespace, or none, calls for. */
  public boolean servesReportsIn(String namespace) {
    return connection.catalog().find(REPORTS.apiVersion(), REPORTS.kind(namespace)).isPresent();
  }

  public Resources resources() {
    return connection.resources();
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

  /** Returns what one rule makes of a request in one phase. */
  public List<RuleResult> evaluate(Rule rule, Phase phase, Request request) {
    PolicyId id = PolicyId.of(rule.policy());
    String name = id.name();
    EvaluationOptions options =
        (RuleRoles.mutatesWhatIsScanned(rule)
                ? EvaluationOptions.backgroundScan()
                : EvaluationOptions.defaults())
            .withPhases(phase)
            .withPolicies(policy -> policy.name().equals(name) && PolicyId.of(policy).equals(id));
    return policies.current().evaluate(request, options).results().stream()
        .filter(result -> result.rule().name().equals(rule.name()))
        .toList();
  }

  /** Visits the stored resources of a kind that a policy can see. */
  public void forEach(Policy policy, ApiResource kind, Consumer<JsonNode> each) {
    resources()
        .forEach(
            kind,
            policy.namespace().orElse(""),
            "",
            resource -> {
              if (!state.holds(resource)) {
                each.accept(resource);
              }
            });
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

  /** Returns whether the policies and kinds are known; acting on a part of them would do harm. */
  public boolean isReady() {
    return policies.isLoaded() && connection.discovery().isLoaded();
  }
}
