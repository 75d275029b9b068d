package dev.pratique.kubernetes.internal.background.handover;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * An admitted request and what is left to do for it.
 *
 * @param review without the resource, where that can be read from the cluster
 * @param changes the rules to run, which generate or change other resources
 * @param noticed the rules for which the leader need only know that there was a request
 * @param audits the policies whose results no scan of the stored resource would give
 */
public record WorkItem(
    JsonNode review,
    Confirmation confirmation,
    List<RuleId> changes,
    List<RuleId> noticed,
    List<PolicyId> audits) {

  static final String TYPE = "work";

  /** The type of the whole reviews that 0.1.0 stored. */
  static final String WHOLE_REVIEW = "request";

  private record WholeReview(
      JsonNode review, long admittedAtMillis, List<RuleId> changes, List<PolicyId> audits) {}

  /** Reads the content of a state Secret of either type. */
  static WorkItem read(JsonNode content, Catalog catalog) {
    if (content.has("confirmation")) {
      return Trees.convert(content, WorkItem.class);
    }
    WholeReview old = Trees.convert(content, WholeReview.class);
    Instant admittedAt = Instant.ofEpochMilli(old.admittedAtMillis());
    Confirmation confirmation = Confirmation.of(old.review(), catalog, admittedAt);
    return new WorkItem(old.review(), confirmation, old.changes(), List.of(), old.audits());
  }

  /** Returns the request to run rules for; nothing if its resource has gone again. */
  Optional<TriggerRequest> trigger(JsonNode stored) {
    if (TriggerRequest.writesResource(review)) {
      return confirmation.concerns(stored)
          ? Optional.of(new TriggerRequest(stored, review))
          : Optional.empty();
    }
    boolean deletes = review.at("/request/operation").asText().equals("DELETE");
    JsonNode object = review.path("request").path(deletes ? "oldObject" : "object");
    return Optional.of(new TriggerRequest(object, review));
  }
}
