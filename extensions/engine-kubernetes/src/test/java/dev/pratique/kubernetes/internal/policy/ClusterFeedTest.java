package dev.pratique.kubernetes.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.Connection;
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
}
