package dev.pratique.testkit.internal.decision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Explanation;
import dev.pratique.Phase;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.internal.extension.request.ResourceRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A decision that remembers what made it, so that assertions can check names and decide again.
 *
 * @param decoding what the tester does to a resource before policies see it
 */
public record TestedDecision(
    Decision decision,
    PolicySet policies,
    EvaluationOptions options,
    UnaryOperator<JsonNode> decoding)
    implements Decision {
  /**
   * Returns what the mutate rules make of their own output: when the webhook is called again for
   * the same request, and when the stored resource is later updated without a change.
   */
  public List<Decision> mutateAgain() {
    ResourceRequest again = ((ResourceRequest) request()).withObject(patchedResource());
    EvaluationOptions mutation = options.withPhases(Phase.MUTATE);
    return List.of(
        policies.evaluate(again, mutation), policies.evaluate(again.unchangedUpdate(), mutation));
  }

  @Override
  public Request request() {
    return decision.request();
  }

  @Override
  public boolean allowed() {
    return decision.allowed();
  }

  @Override
  public Optional<String> denialMessage() {
    return decision.denialMessage();
  }

  @Override
  public List<RuleResult> results() {
    return decision.results();
  }

  @Override
  public List<String> warnings() {
    return decision.warnings();
  }

  @Override
  public Map<String, String> auditAnnotations() {
    return decision.auditAnnotations();
  }

  @Override
  public JsonNode patchedResource() {
    return decision.patchedResource();
  }

  @Override
  public JsonNode patch() {
    return decision.patch();
  }

  @Override
  public Optional<Explanation> explanation() {
    return decision.explanation();
  }

  @Override
  public String toString() {
    return decision.toString();
  }
}
