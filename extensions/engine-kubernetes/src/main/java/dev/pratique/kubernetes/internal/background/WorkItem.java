package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import java.util.List;

/**
 * An admitted request that leaves work for the leader.
 *
 * @param changes the rules that generate or change other resources for it
 * @param audits the policies whose results no scan of the stored resource would give
 */
public record WorkItem(
    JsonNode review, long admittedAtMillis, List<RuleId> changes, List<PolicyId> audits) {
  static final String TYPE = "request";
}
