package dev.pratique.kubernetes.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Deadline;
import dev.pratique.Diagnostic;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Refuses a broken policy when it is applied. One is compiled at a time, so that a bulk load takes
 * no more than one thread's share of the processor from other requests. Thread-safe.
 */
public final class PolicyGate {
  private final PolicyEngine engine;
  private final Semaphore turn = new Semaphore(1, true);

  public PolicyGate(PolicyEngine engine) {
    this.engine = engine;
  }

  /**
   * Returns the AdmissionReview to answer with; nothing if the deadline passed while waiting.
   *
   * @throws IllegalArgumentException if the review has no {@code uid}
   */
  public Optional<JsonNode> review(byte[] review, Deadline deadline) throws InterruptedException {
    if (!turn.tryAcquire(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS)) {
      return Optional.empty();
    }
    try {
      JsonNode request = Trees.parse(review).path("request");
      if (request.path("uid").asText("").isEmpty()) {
        throw new IllegalArgumentException("the request has no uid");
      }
      return Optional.of(answer(request.path("uid").asText(), check(request)));
    } finally {
      turn.release();
    }
  }

  private List<Diagnostic> check(JsonNode request) {
    JsonNode policy = request.path("object");
    // A broken policy that is already stored can still be labelled, and lose its finalizers.
    if (!policy.isObject() || request.path("oldObject").path("spec").equals(policy.path("spec"))) {
      return List.of();
    }
    return engine.compile(Manifests.trees(List.of(StoredManifest.of(policy)))).diagnostics();
  }

  private static JsonNode answer(String uid, List<Diagnostic> diagnostics) {
    ObjectNode review =
        Trees.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
    String errors = Policies.errors(diagnostics);
    ObjectNode response =
        review.putObject("response").put("uid", uid).put("allowed", errors.isEmpty());
    if (!errors.isEmpty()) {
      response.putObject("status").put("status", "Failure").put("message", errors);
    } else if (!diagnostics.isEmpty()) {
      ArrayNode warnings = response.putArray("warnings");
      diagnostics.forEach(warning -> warnings.add(warning.toString()));
    }
    return review;
  }
}
