package dev.pratique.offline.internal.suite;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.offline.internal.resource.ResourceId;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A resource or payload of a suite, and what the policies made of it. */
public final class EvaluatedResource {
  private final ResourceId id;
  private final Function<EvaluationOptions, List<Decision>> evaluation;
  private final EvaluationOptions options;
  private final List<Decision> decisions;
  private final List<RuleResult> results;

  /** Decides now, and again if an explanation is ever needed. */
  public EvaluatedResource(
      ResourceId id,
      EvaluationOptions options,
      Function<EvaluationOptions, List<Decision>> evaluation) {
    this.id = id;
    this.evaluation = evaluation;
    this.options = options;
    this.decisions = evaluation.apply(options);
    this.results = decisions.stream().flatMap(decision -> decision.results().stream()).toList();
  }

  boolean isNamedBy(ResourceName name) {
    return decisions.get(0).request().isPayload()
        ? name.matchesPayload(id.name())
        : name.matches(id);
  }

  ResourceId id() {
    return id;
  }

  public List<RuleResult> results() {
    return results;
  }

  List<RuleResult> resultsOf(List<Rule> rules) {
    return results.stream().filter(result -> rules.contains(result.rule())).toList();
  }

  JsonNode resource() {
    return decisions.get(0).request().resource();
  }

  JsonNode finalResource() {
    return decisions.get(decisions.size() - 1).patchedResource();
  }

  /** Returns the resource as a policy's mutations left it, with those of earlier policies in it. */
  JsonNode resourceAfter(Policy policy) {
    JsonNode current = resource();
    JsonNode after = null;
    for (RuleResult result : results) {
      current = result.patchedResource().orElse(current);
      Rule.Type type = result.rule().type();
      if (result.policy().equals(policy)
          && (type == Rule.Type.MUTATE || result.patchedResource().isPresent())) {
        after = current;
      }
    }
    return after == null ? finalResource() : after;
  }

  String explain(List<Rule> rules) {
    String steps =
        evaluation.apply(options.withExplanation().withAllViolations()).stream()
            .map(decision -> Descriptions.explain(decision, rules::contains))
            .collect(Collectors.joining());
    // A failed mutation ends the evaluation, so the cause may lie in another rule.
    String stopped =
        results.stream()
            .filter(result -> steps.isEmpty() && result.status() == Status.ERROR)
            .map(
                result ->
                    "it did not run after the error in "
                        + Descriptions.name(result.rule())
                        + ": "
                        + result.message())
            .collect(Collectors.joining("\n"));
    return Descriptions.section("Why:", steps + stopped);
  }
}
