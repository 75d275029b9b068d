package dev.pratique.internal.classic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.WebhookSettings;
import dev.pratique.internal.classic.model.WebhookSpec;
import java.util.OptionalInt;

/** What a ClusterPolicy or Policy asks of the webhook that serves it. */
record PolicyWebhook(WebhookSpec stated) implements WebhookSettings {
  @Override
  public OptionalInt timeoutSeconds() {
    int seconds = stated.effectiveTimeoutSeconds().intOr(0);
    return seconds > 0 ? OptionalInt.of(seconds) : OptionalInt.empty();
  }

  @Override
  public JsonNode matchConditions() {
    return stated.matchConditions().isEmpty()
        ? MissingNode.getInstance()
        : stated.matchConditionList().json();
  }
}
