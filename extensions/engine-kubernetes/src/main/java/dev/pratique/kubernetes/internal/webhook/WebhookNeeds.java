package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.Policy;
import dev.pratique.Rule;
import java.util.OptionalInt;

/** What a policy asks of its webhook. */
record WebhookNeeds(
    String family,
    OptionalInt timeoutSeconds,
    JsonNode matchConditions,
    JsonNode namespaceSelector,
    JsonNode objectSelector) {
  static WebhookNeeds of(Policy policy) {
    JsonNode spec = policy.manifest().tree().path("spec");
    JsonNode webhook = spec.path("webhookConfiguration");
    int timeout = webhook.path("timeoutSeconds").asInt(spec.path("webhookTimeoutSeconds").asInt());
    return new WebhookNeeds(
        "",
        timeout == 0 ? OptionalInt.empty() : OptionalInt.of(timeout),
        webhook.path("matchConditions"),
        MissingNode.getInstance(),
        MissingNode.getInstance());
  }

  static boolean appliesAtAdmission(Rule rule) {
    return rule.type() != Rule.Type.CLEANUP
        && (rule.type() != Rule.Type.MUTATE_EXISTING
            || rule.definition().has("mutate")
            || rule.definition().has("targetMatchConstraints"));
  }
}
