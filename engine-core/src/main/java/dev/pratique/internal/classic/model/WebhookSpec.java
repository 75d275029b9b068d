package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;

/**
 * A policy's {@code webhookConfiguration}, and the two deprecated fields of {@code spec} that it
 * replaces.
 */
public record WebhookSpec(
    Field failurePolicy,
    Field timeoutSeconds,
    Field matchConditionList,
    List<CelSpec.NamedExpression> matchConditions,
    Field deprecatedFailurePolicy,
    Field deprecatedTimeoutSeconds) {

  static WebhookSpec read(Field spec) {
    Field webhook = spec.get("webhookConfiguration");
    Field conditions = webhook.get("matchConditions");
    return new WebhookSpec(
        webhook.get("failurePolicy"),
        webhook.get("timeoutSeconds"),
        conditions,
        Fields.each(conditions, CelSpec.NamedExpression::read),
        spec.get("failurePolicy"),
        spec.get("webhookTimeoutSeconds"));
  }

  /** Returns {@code Fail} or {@code Ignore}, from whichever field states it. */
  public String effectiveFailurePolicy() {
    return failurePolicy.textOr(deprecatedFailurePolicy.textOr("Fail"));
  }

  /** Returns the timeout in seconds, from whichever field states it. */
  public Field effectiveTimeoutSeconds() {
    return timeoutSeconds.isPresent() ? timeoutSeconds : deprecatedTimeoutSeconds;
  }
}
