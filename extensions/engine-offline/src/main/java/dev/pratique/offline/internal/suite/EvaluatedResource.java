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
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A resource or payload of a suite, and what the policies made of it. */
public final class EvaluatedResource {
  private final ResourceId id;
  private final Function<EvaluationOptions, List<Decision>> evaluation;
  private final EvaluationOptions options;
  private final boolean isPayload;

  // The decisions of a large suite do not all fit in memory.
  private SoftReference<List<Decision>> kept = new SoftReference<>(null);

  /** Decides when the results are first needed, and again for an explanation. */
  public EvaluatedResource(
      ResourceId id,
      boolean isPayload,
      EvaluationOptions options,
      Function<EvaluationOptions, List<Decision>> evaluation) {
    this.id = id;
    this.isPayload = isPayload;
    this.evaluation = evaluation;
    this.options = options;
  }

  private List<Decision> decisions() {
    List<Decision> decisions = kept.get();
    if (decisions == null) {
      decisions = evaluation.apply(options);
      kept = new SoftReference<>(decisions);
    }
    return decisions;
  }

  boolean isPayload() {
    return isPayload;
  }

  boolean isNamedBy(ResourceName name) {
    return isPayload ? name.matchesPayload(id.name()) : name.matches(id);
  }

  ResourceId id() {
    return id;
  }

  public List<RuleResult> results() {
    return decisions().stream().flatMap(decision -> decision.results().stream()).toList();
  }

  List<RuleResult> resultsOf(List<Rule> rules) {
    return results().stream().filter(result -> rules.contains(result.rule())).toList();
  }

  JsonNode resource() {
    return decisions().get(0).request().resource();
  }

  JsonNode finalResource() {
    List<Decision> decisions = decisions();
    return decisions.get(decisions.size() - 1).patchedResource();
  }

  /** Returns the resource as a policy's mutations left it, with those of earlier policies in it. */
  JsonNode resourceAfter(Policy policy) {
    JsonNode current = resource();
    JsonNode after = null;
    for (RuleResult result : results()) {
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
        results().stream()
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
