package dev.pratique.kubernetes.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Policy;
import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.TestPolicies;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Ref;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ClusterFeedTest {
  @Test
  void policiesAreNotLoadedWhileDiscoveryMayBeHidingSome() {
    try (FakeApiServer server = new FakeApiServer()) {
      server.answerOnce(
          "GET /apis",
          200,
          "items: [{metadata: {name: kyverno.io}, versions: [{version: v1, freshness: Stale}]}]");
      Connection connection = server.connect();
      Policies policies = new Policies(PolicyEngine.create(), true);

      try (ClusterFeed unused = new ClusterFeed(connection, policies)) {
        assertThat(policies.awaitLoaded(Duration.ofMillis(300))).isFalse();

        connection.discovery().refresh(Api.patiently());
        Eventually.holds("loading", policies::isLoaded);
      }
    }
  }

  private static Ref store(Connection connection, String namespace, String name, int kibibytes) {
    String rule = "validate: {message: %s, deny: {}}".formatted("x".repeat(kibibytes << 10));
    String policy = TestPolicies.oneRule(name, "", "kinds: [Secret]", rule);
    return Ref.of(
        connection
            .resources()
            .create(
                FakeApiServer.yaml(
                    namespace.isEmpty() ? policy : TestPolicies.in(namespace, policy))));
  }

  @Test
  void aPolicyPastTheBoundIsRefusedInItsStatusAndStopsNothingElse() {
    try (FakeApiServer server = new FakeApiServer()) {
      Connection connection = server.connect();
      Policies policies = new Policies(PolicyEngine.create(), true);
      Ref first = store(connection, "a", "first", 150);
      // A namespace gets 204 KiB, and all get 256 KiB; with those of under 8 KiB, 341 KiB.
      try (ClusterFeed unused = new ClusterFeed(connection, policies, 2 << 20);
          StatusWriter unusedWriter =
              new StatusWriter(connection, policies, Enforcement.BY_HOST, Clock.systemUTC())) {
        Eventually.holds("loading", policies::isLoaded);
        Ref second = store(connection, "a", "second", 60);
        store(connection, "b", "fits", 97);
        store(connection, "c", "large", 60);
        store(connection, "d", "small", 3);
        store(connection, "", "wide", 300);
        Eventually.holds("all to be judged", () -> policies.documents().size() == 6);

        assertThat(policies.current().policies())
            .map(Policy::name)
            .containsExactlyInAnyOrder("first", "fits", "small", "wide");
        assertThat(policies.refused().get("Policy/c/large").toString()).contains("all namespaces");
        assertThat(policies.isRemoved(PolicyId.of(second))).isFalse();
        Eventually.holds(
            "the status", () -> policies.status(PolicyId.of(second)).has("conditions"));
        assertThat(policies.status(PolicyId.of(second)).toString())
            .contains("False", "limit-exceeded", "the namespace a", "204 KiB");

        connection.resources().delete(first);
        Eventually.holds("the deletion", () -> policies.isRemoved(PolicyId.of(first)));

        Eventually.holds("the second", () -> policies.find(PolicyId.of(second)).isPresent());
      }
    }
  }

  @Test
  void onlySoManyRefusalsAreRememberedAndOneNamespaceLeavesSomeToAnother() {
    try (FakeApiServer server = new FakeApiServer()) {
      Connection connection = server.connect();
      Policies policies = new Policies(PolicyEngine.create(), true);
      Ref first = store(connection, "a", "first", 1);
      for (int i = 0; i < 110; i++) {
        store(connection, "a", "p" + i, 1);
      }
      store(connection, "b", "other", 1);
      try (ClusterFeed unused = new ClusterFeed(connection, policies, 1)) {
        Eventually.holds("loading", policies::isLoaded);
        assertThat(policies.refused()).hasSize(101).containsKey("Policy/b/other");

        connection.resources().delete(first);
        store(connection, "a", "later", 1);
        Eventually.holds("its place", () -> policies.refused().containsKey("Policy/a/later"));
      }
    }
  }

  @Test
  void aVersionThatStaysInForceKeepsItsRoom() {
    PolicyRoom room = new PolicyRoom(1000);
    PolicyId edited = new PolicyId("kyverno.io", "Policy", "a", "edited");
    assertThat(room.reserve(edited, 90)).isEmpty();
    room.settle(edited, 90, false);
    assertThat(room.reserve(edited, 1)).isEmpty();
    room.settle(edited, 1, true);

    assertThat(room.reserve(new PolicyId("kyverno.io", "Policy", "a", "other"), 50)).isPresent();
  }
}
