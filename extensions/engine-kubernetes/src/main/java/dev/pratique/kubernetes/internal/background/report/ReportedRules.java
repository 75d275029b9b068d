package dev.pratique.kubernetes.internal.background.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.internal.background.Outlines;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The rules of one policy set that have entries in reports. Those of a scanned rule follow from the
 * stored resource. Those of any other come from a request, and stay until the next one or until the
 * rule goes. Immutable.
 */
final class ReportedRules {
  private final PolicySet policies;
  private final List<Rule> scanned = new ArrayList<>();
  private final Map<String, List<Rule>> fromRequests = new HashMap<>();
  private final boolean checks;
  private final boolean mutates;

  ReportedRules(PolicySet policies) {
    this.policies = policies;
    for (Policy policy : policies.policies()) {
      for (Rule rule : RuleRoles.isReported(policy) ? policy.rules() : List.<Rule>of()) {
        if (rule.isScanned()) {
          scanned.add(rule);
        } else {
          fromRequests.computeIfAbsent(policy.qualifiedName(), name -> new ArrayList<>()).add(rule);
        }
      }
    }
    this.checks = scanned.stream().anyMatch(RuleRoles::checks);
    this.mutates = scanned.stream().anyMatch(rule -> rule.type() == Rule.Type.MUTATE);
  }

  boolean areOf(PolicySet current) {
    return policies.equals(current);
  }

  List<Rule> scanned() {
    return scanned;
  }

  /** Returns whether no scan gave a stored entry, and its rule is still reported on. */
  boolean keeps(JsonNode entry) {
    return fromRequests.getOrDefault(entry.path("policy").asText(), List.of()).stream()
        .filter(rule -> Finding.isOfRequest(entry) || RuleRoles.reportsOnTargets(rule))
        .anyMatch(rule -> Finding.isOf(rule, entry));
  }

  /** Returns what the scanned rules of the selected policies say of a stored resource. */
  List<Finding> scan(JsonNode resource, Predicate<Policy> selected, Instant now) {
    Request request = Request.create(resource);
    EvaluationOptions scan =
        EvaluationOptions.backgroundScan()
            .withPolicies(policy -> RuleRoles.isReported(policy) && selected.test(policy));
    List<Finding> findings = new ArrayList<>();
    if (checks) {
      // What a rule also says of a Secret that has no data cannot have been made from the data.
      List<RuleResult> withoutData =
          Outlines.isSecret(resource)
              ? policies.evaluate(Request.create(Outlines.of(resource)), scan).results()
              : List.of();
      for (RuleResult result : policies.evaluate(request, scan).results()) {
        if (result.rule().isScanned()) {
          boolean isHarmless =
              withoutData.stream().anyMatch(it -> !it.readSecret() && sayTheSame(it, result));
          findings.add(
              isHarmless ? Finding.verbatim(result, now) : Finding.of(result, resource, now));
        }
      }
    }
    if (mutates) {
      EvaluationOptions mutations =
          scan.withPhases(Phase.MUTATE)
              .withRules(rule -> rule.type() == Rule.Type.MUTATE && rule.isScanned());
      policies
          .evaluate(request, mutations)
          .results()
          .forEach(result -> findings.add(ofMutation(result, resource, now)));
    }
    return findings;
  }

  private static boolean sayTheSame(RuleResult one, RuleResult other) {
    return one.rule().equals(other.rule())
        && one.message().equals(other.message())
        && one.properties().equals(other.properties());
  }

  /** A stored resource that a mutation would still change does not comply with it. */
  private static Finding ofMutation(RuleResult result, JsonNode resource, Instant now) {
    Finding finding = Finding.of(result, resource, now);
    if (result.patchedResource().isPresent()) {
      ObjectNode entry = finding.entry();
      entry.put("result", entry.path("scored").asBoolean() ? "fail" : "warn");
      entry.put("message", "mutation is not applied");
    }
    return finding;
  }
}
