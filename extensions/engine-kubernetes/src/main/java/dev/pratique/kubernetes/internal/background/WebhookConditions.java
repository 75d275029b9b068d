package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifests;
import dev.pratique.Operation;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.kubernetes.internal.client.Trees;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The operator's {@code matchConditions} on every webhook. A request that they keep away has not
 * been lost, so one is made up for only if it certainly met them. Thread-safe.
 */
public final class WebhookConditions {
  private static final String POLICY =
      """
      apiVersion: policies.kyverno.io/v1
      kind: ValidatingPolicy
      metadata: {name: webhook-conditions}
      spec:
        validationActions: [Deny]
        matchConstraints:
          resourceRules: [{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*']}]
      """;

  private final PolicyEngine engine;
  private final Supplier<JsonNode> configured;
  private @Nullable JsonNode compiledFrom;
  private @Nullable PolicySet compiled;

  public WebhookConditions(PolicyEngine engine, Supplier<JsonNode> configured) {
    this.engine = engine;
    this.configured = configured;
  }

  public boolean areSet() {
    return !configured.get().isEmpty();
  }

  /** Returns whether a made-up request, which has no user and no earlier state, shows them met. */
  public boolean areMetBy(TriggerRequest madeUp) {
    JsonNode conditions = configured.get();
    if (conditions.isEmpty()) {
      return true;
    }
    PolicySet set = compile(conditions);
    if (set == null
        || set.policies().get(0).dependsOnUser()
        || (madeUp.operation() == Operation.UPDATE
            && set.policies().get(0).rules().get(0).background().readsOldObject())) {
      return false;
    }
    List<RuleResult> results =
        set.evaluate(madeUp.request(), EvaluationOptions.defaults().withoutSideEffects()).results();
    return !results.isEmpty() && results.stream().allMatch(it -> it.status() == Status.PASS);
  }

  private synchronized @Nullable PolicySet compile(JsonNode conditions) {
    if (!conditions.equals(compiledFrom)) {
      ObjectNode policy = Manifests.text(POLICY).read().get(0).tree().deepCopy();
      ArrayNode validations = Trees.child(policy, "spec").putArray("validations");
      conditions.forEach(
          it -> validations.addObject().put("expression", it.path("expression").asText()));
      compiledFrom = conditions;
      try {
        compiled =
            engine.compile(Manifests.text("matchConditions", policy.toString())).orElseThrow();
      } catch (InvalidInputException e) {
        compiled = null;
        System.getLogger(WebhookConditions.class.getName())
            .log(
                Level.WARNING,
                "no lost request is made up for, since the configured conditions cannot be tested: {0}",
                e.getMessage());
      }
    }
    return compiled;
  }
}
