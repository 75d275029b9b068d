package dev.pratique.kubernetes.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.internal.value.json.Json;
import dev.pratique.kubernetes.internal.client.Trees;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words the status of one stored policy, in the form that its kind has. */
final class PolicyStatus {
  /** The longest message that the schema of a condition allows. */
  private static final int LONGEST_MESSAGE = 32_768;

  private final Policies.Compiled compiled;
  private final JsonNode before;
  private final Instant now;

  PolicyStatus(Policies.Compiled compiled, JsonNode before, Instant now) {
    this.compiled = compiled;
    this.before = before;
    this.now = now;
  }

  /** Returns a merge patch for a status in {@code kyverno.io}. The policy is null if none runs. */
  ObjectNode classic(@Nullable Policy policy, Enforcement.Native generated) {
    ObjectNode status = Trees.object();
    status.putArray("conditions").add(ready(before.path("conditions")));
    if (policy != null && policy.rules().stream().noneMatch(it -> it.type() == Rule.Type.CLEANUP)) {
      status.set("autogen", replacing(before.path("autogen"), policy.autogenStatus()));
      status
          .putObject("rulecount")
          .put("validate", count(policy, Rule.Type.VALIDATE))
          .put("mutate", count(policy, Rule.Type.MUTATE) + count(policy, Rule.Type.MUTATE_EXISTING))
          .put("generate", count(policy, Rule.Type.GENERATE))
          .put("verifyimages", count(policy, Rule.Type.VERIFY_IMAGES));
      status
          .putObject("validatingadmissionpolicy")
          .put("generated", generated.generated())
          .put("message", generated.message());
    }
    return status;
  }

  /**
   * Returns a merge patch for a status in {@code policies.kyverno.io}.
   *
   * @param unreadable the resources that a scan for the policy may not list
   */
  ObjectNode cel(@Nullable Policy policy, Enforcement.Native generated, List<String> unreadable) {
    JsonNode earlier = before.path("conditionStatus").path("conditions");
    ObjectNode ready = ready(earlier);
    ObjectNode status = Trees.object();
    String message =
        compiled.update().applied() ? generated.message() : ready.path("message").asText();
    ArrayNode conditions =
        status
            .putObject("conditionStatus")
            .put("ready", compiled.update().applied())
            .put("message", message)
            .putArray("conditions")
            .add(ready);
    if (policy == null) {
      return status;
    }
    if (policy.appliesAtAdmission()) {
      conditions.add(condition("WebhookConfigured", true, "Webhook configured.", earlier));
    }
    String reporting =
        unreadable.isEmpty()
            ? "Policy is ready for reporting."
            : "Policy is not ready for reporting, missing permissions: list "
                + String.join(", ", unreadable)
                + ".";
    conditions.add(condition("RBACPermissionsGranted", unreadable.isEmpty(), reporting, earlier));
    String kind = policy.kind().replaceFirst("^Namespaced", "");
    if (kind.endsWith("ValidatingPolicy") || kind.equals("MutatingPolicy")) {
      status.set("autogen", replacing(before.path("autogen"), policy.autogenStatus()));
    }
    if (kind.equals("ValidatingPolicy") || kind.equals("MutatingPolicy")) {
      status.put("generated", generated.generated());
    }
    return status;
  }

  /** Returns whether a patch would leave the status as it is. */
  boolean has(JsonNode patch) {
    return before.has("autogen") == patch.has("autogen")
        && Trees.includes(before, patch)
        && Trees.includes(patch.path("autogen"), before.path("autogen"));
  }

  private ObjectNode ready(JsonNode earlier) {
    boolean applied = compiled.update().applied();
    return condition(
        "Ready", applied, applied ? "Ready" : Policies.explain(compiled.update()), earlier);
  }

  private ObjectNode condition(String type, boolean holds, String message, JsonNode earlier) {
    String state = holds ? "True" : "False";
    String since = now.truncatedTo(ChronoUnit.SECONDS).toString();
    for (JsonNode condition : earlier) {
      if (Json.text(condition, "type").equals(type)
          && Json.text(condition, "status").equals(state)) {
        since = condition.path("lastTransitionTime").asText(since);
      }
    }
    return Trees.object()
        .put("type", type)
        .put("status", state)
        .put("reason", holds ? "Succeeded" : "Failed")
        .put("message", message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)))
        .put("observedGeneration", compiled.document().path("metadata").path("generation").asLong())
        .put("lastTransitionTime", since);
  }

  private static long count(Policy policy, Rule.Type type) {
    return policy.rules().stream()
        .filter(rule -> rule.origin().equals(rule) && rule.type() == type)
        .count();
  }

  /** A merge patch keeps the fields that it does not name, so those that have gone get a null. */
  private static JsonNode replacing(JsonNode stored, JsonNode wanted) {
    if (!stored.isObject() || !wanted.isObject()) {
      return wanted;
    }
    ObjectNode patch = Trees.object();
    stored.fieldNames().forEachRemaining(patch::putNull);
    wanted
        .properties()
        .forEach(it -> patch.set(it.getKey(), replacing(stored.path(it.getKey()), it.getValue())));
    return patch;
  }
}
