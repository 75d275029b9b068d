package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.pod;
import static dev.pratique.controller.TestCluster.pods;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A rule gets its requests when no other policy has brought them into the webhook. */
class LoneRuleIT extends SharedCluster {
  @Test
  void aRuleForEveryKindSeesEphemeralContainers() {
    cluster.must("POST", pods("prod"), pod("debugged", "app:1", "1Gi"));
    cluster.enforce(
        "any",
        rule(
            "kinds: ['*'], names: [debugged]",
            "validate: {failureAction: Enforce, allowExistingViolations: false, message: No debugging., deny: {}}"));

    TestCluster.Reply reply =
        cluster.send(
            "PATCH",
            pods("prod") + "/debugged/ephemeralcontainers",
            "spec: {ephemeralContainers: [{name: debug, image: shell}]}");

    assertThat(reply.message()).contains("No debugging.");
  }
}
