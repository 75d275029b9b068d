package dev.pratique.kubernetes.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Writes the Ready condition of each stored policy. */
public final class StatusWriter implements AutoCloseable {
  /** The longest message that the schema of a condition allows. */
  private static final int LONGEST_MESSAGE = 32_768;

  private final Connection connection;
  private final Policies policies;
  private final Runnable beforeReady;
  private final WorkQueue queue = new WorkQueue("status");
  private final Map<PolicyId, Policies.Compiled> reported = new HashMap<>();
  private final Runnable stopListening;

  /**
   * @param beforeReady makes the current policies take effect, or throws
   */
  public StatusWriter(Connection connection, Policies policies, Runnable beforeReady) {
    this.connection = connection;
    this.policies = policies;
    this.beforeReady = beforeReady;
    this.stopListening = policies.changes().listen(this::changed);
    queue.every("policy status", Duration.ofMinutes(5), this::writeChanged);
    changed();
  }

  private void changed() {
    queue.add("policy status", Duration.ofMillis(100), this::writeChanged);
  }

  private void writeChanged() {
    if (!policies.isLoaded()) {
      return;
    }
    Map<PolicyId, Policies.Compiled> documents = policies.documents();
    beforeReady.run();
    reported.keySet().retainAll(documents.keySet());
    documents.forEach(
        (id, compiled) -> {
          if (!id.kind().equals("PolicyException") && !compiled.equals(reported.get(id))) {
            queue.add("the status of " + id, () -> write(id, compiled));
          }
        });
  }

  private void write(PolicyId id, Policies.Compiled compiled) {
    Ref ref = Ref.of(compiled.document());
    JsonNode stored = connection.resources().find(ref).orElse(null);
    if (stored != null && Trees.uid(stored).equals(Trees.uid(compiled.document()))) {
      ObjectNode patch = Trees.object();
      patch.set("status", status(id, compiled, stored.path("status")));
      if (!Trees.includes(stored, patch)) {
        connection.resources().merge(ref, "status", patch);
      }
    }
    reported.put(id, compiled);
  }

  private ObjectNode status(PolicyId id, Policies.Compiled compiled, JsonNode before) {
    ObjectNode status = Trees.object();
    if (id.group().equals(PolicyKinds.CLASSIC)) {
      status.putArray("conditions").add(ready(compiled, before.path("conditions")));
      if (id.kind().equals("Policy") || id.kind().equals("ClusterPolicy")) {
        policies.find(id).ifPresent(policy -> status.set("rulecount", ruleCount(policy)));
      }
    } else {
      ObjectNode ready = ready(compiled, before.path("conditionStatus").path("conditions"));
      status
          .putObject("conditionStatus")
          .put("ready", compiled.update().applied())
          .put("message", ready.path("message").asText())
          .putArray("conditions")
          .add(ready);
    }
    return status;
  }

  private static ObjectNode ready(Policies.Compiled compiled, JsonNode earlierConditions) {
    boolean applied = compiled.update().applied();
    String state = applied ? "True" : "False";
    String message = applied ? "Ready" : Policies.explain(compiled.update());
    String since = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    for (JsonNode earlier : earlierConditions) {
      if (earlier.path("type").asText().equals("Ready")
          && earlier.path("status").asText().equals(state)) {
        since = earlier.path("lastTransitionTime").asText(since);
      }
    }
    return Trees.object()
        .put("type", "Ready")
        .put("status", state)
        .put("reason", applied ? "Succeeded" : "Failed")
        .put("message", message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)))
        .put("observedGeneration", compiled.document().path("metadata").path("generation").asLong())
        .put("lastTransitionTime", since);
  }

  private static ObjectNode ruleCount(Policy policy) {
    return Trees.object()
        .put("validate", count(policy, Set.of(Rule.Type.VALIDATE)))
        .put("mutate", count(policy, Set.of(Rule.Type.MUTATE, Rule.Type.MUTATE_EXISTING)))
        .put("generate", count(policy, Set.of(Rule.Type.GENERATE)))
        .put("verifyimages", count(policy, Set.of(Rule.Type.VERIFY_IMAGES)));
  }

  private static long count(Policy policy, Set<Rule.Type> types) {
    return policy.rules().stream()
        .filter(rule -> rule.origin().equals(rule) && types.contains(rule.type()))
        .count();
  }

  @Override
  public void close() {
    stopListening.run();
    queue.close();
  }
}
