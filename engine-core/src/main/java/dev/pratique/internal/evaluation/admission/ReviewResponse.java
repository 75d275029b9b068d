package dev.pratique.internal.evaluation.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Decision;
import dev.pratique.FailurePolicy;
import dev.pratique.internal.evaluation.verdict.Warnings;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** An answer. Every one is built here, so none can lack its uid. */
final class ReviewResponse implements AdmissionWebhook.Answer {
  private final String uid;
  private final ObjectNode response = Json.object();
  private Optional<Decision> decision = Optional.empty();
  private Supplier<Optional<Decision>> followUp = Optional::empty;

  private ReviewResponse(String uid, boolean allowed) {
    this.uid = uid;
    response.put("uid", uid).put("allowed", allowed);
  }

  static ReviewResponse admit(String uid) {
    return new ReviewResponse(uid, true);
  }

  /** Answers a request that could not be decided, as the failure policy says. */
  static ReviewResponse undecided(
      String uid, FailurePolicy failurePolicy, int code, String reason) {
    ReviewResponse answer = new ReviewResponse(uid, failurePolicy == FailurePolicy.IGNORE);
    if (answer.allowed()) {
      answer.response.putArray("warnings").add(Warnings.oneLine(reason));
    } else {
      answer.failure(reason).put("code", code);
    }
    return answer;
  }

  /** Answers with a decision and its patch, which has been checked and may be empty. */
  static ReviewResponse of(
      String uid, Decision decision, JsonNode patch, Supplier<Optional<Decision>> followUp) {
    ReviewResponse answer = new ReviewResponse(uid, decision.allowed());
    answer.decision = Optional.of(decision);
    if (answer.allowed()) {
      answer.followUp = followUp;
      if (!patch.isEmpty()) {
        answer
            .response
            .put("patchType", "JSONPatch")
            .put("patch", Base64.getEncoder().encodeToString(JsonText.bytes(patch)));
      }
      List<String> warnings = decision.warnings();
      if (!warnings.isEmpty()) {
        answer.response.set("warnings", Json.array(warnings));
      }
    } else {
      answer.failure(decision.denialMessage().orElseThrow());
    }
    decision
        .auditAnnotations()
        .forEach((key, value) -> answer.response.withObject("/auditAnnotations").put(key, value));
    return answer;
  }

  private ObjectNode failure(String message) {
    return response.putObject("status").put("status", "Failure").put("message", message);
  }

  @Override
  public byte[] body() {
    return JsonText.bytes(
        Json.object()
            .put("apiVersion", "admission.k8s.io/v1")
            .put("kind", "AdmissionReview")
            .set("response", response));
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public boolean allowed() {
    return response.path("allowed").booleanValue();
  }

  @Override
  public Optional<Decision> decision() {
    return decision;
  }

  @Override
  public Optional<Decision> followUp() {
    return followUp.get();
  }

  @Override
  public String toString() {
    return new String(body(), UTF_8);
  }
}
