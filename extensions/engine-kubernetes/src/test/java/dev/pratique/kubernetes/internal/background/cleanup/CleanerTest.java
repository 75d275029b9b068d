package dev.pratique.kubernetes.internal.background.cleanup;

import static dev.pratique.kubernetes.TestWorkplace.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.TestWorkplace;
import dev.pratique.kubernetes.internal.work.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanerTest {
  @Test
  void makesUpForAMissedRunOnceAndRetriesOnConflict(@TempDir Path folder) throws IOException {
    try (TestWorkplace test = new TestWorkplace(folder)) {
      test.createConfigMap("stale", "expired: 'yes'");
      test.createConfigMap("fresh", "");
      test.server.answerOnce("DELETE", 409, "message: changed");
      test.load(
          """
          apiVersion: kyverno.io/v2
          kind: ClusterCleanupPolicy
          metadata: {name: yearly, creationTimestamp: "2020-06-01T00:00:00Z"}
          spec:
            schedule: "0 0 1 1 *"
            match: {any: [{resources: {kinds: [ConfigMap], selector: {matchLabels: {expired: "yes"}}}}]}
          """);

      try (Cleaner unused = new Cleaner(test.place)) {
        Eventually.holds("the deletion", () -> test.resources.find(configMap("stale")).isEmpty());
        Eventually.holds(
            "its record", () -> test.place.state().get("checkpoint", "cleanup").isPresent());
      }
      test.createConfigMap("later", "expired: 'yes'");
      try (Cleaner unused = new Cleaner(test.place)) {
        Threads.pause(Duration.ofMillis(1500));
      }

      assertThat(test.resources.find(configMap("fresh"))).isPresent();
      assertThat(test.resources.find(configMap("later"))).isPresent();
    }
  }
}
