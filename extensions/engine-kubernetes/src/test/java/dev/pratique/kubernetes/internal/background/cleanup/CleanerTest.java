package dev.pratique.kubernetes.internal.background.cleanup;

import static dev.pratique.kubernetes.internal.background.TestController.configMap;
import static dev.pratique.kubernetes.internal.background.TestController.configMapWith;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.internal.background.TestController;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.work.Threads;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class CleanerTest {
  private static final String YEARLY =
      """
      apiVersion: kyverno.io/v2
      kind: ClusterCleanupPolicy
      metadata: {name: yearly, creationTimestamp: "2020-06-01T00:00:00Z"}
      spec:
        schedule: "0 0 1 1 *"
        match: {any: [{resources: {kinds: [ConfigMap], selector: {matchLabels: {expired: "yes"}}}}]}
      """;

  private final TestController test = new TestController();

  @AfterEach
  void stop() {
    test.close();
  }

  @Test
  void makesUpForAMissedRunOnceAndRetriesOnConflict() {
    test.store(configMapWith("stale", "expired: 'yes'"));
    test.store(configMapWith("fresh", ""));
    test.server.answerOnce("DELETE", 409, "message: changed");
    test.policy(YEARLY);
    test.lead();
    Eventually.holds("the deletion", () -> !test.has(configMap("stale")));
    test.settle();

    test.resign();
    test.store(configMapWith("later", "expired: 'yes'"));
    test.lead();
    Threads.pause(Duration.ofSeconds(1));
    assertThat(test.has(configMap("later"))).isTrue();

    test.skip(Duration.ofDays(366));
    Eventually.holds("the next run", () -> !test.has(configMap("later")));
    assertThat(test.has(configMap("fresh"))).isTrue();
  }

  @Test
  void aRunThatTheStatusRecordsIsNotRepeated() {
    test.store(configMapWith("stale", "expired: 'yes'"));
    test.policy(YEARLY + "status: {lastExecutionTime: '" + test.now() + "'}");
    test.lead();
    Eventually.holds("the schedule", () -> test.state.get("checkpoint", "cleanup").isPresent());
    test.settle();

    assertThat(test.has(configMap("stale"))).isTrue();
  }

  @Test
  void aResourceGoesWhenItsTimeToLiveIsOverUnlessItIsExcluded() {
    String quota =
        "{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: %s, name: %s, labels: {cleanup.kyverno.io/ttl: %s}}}";
    Ref brief = Ref.of(test.store(quota.formatted("shop", "brief", "2h")));
    List<Ref> kept =
        Stream.of(
                quota.formatted("shop", "prolonged", "2h"),
                quota.formatted("shop", "garbled", "10ay"),
                quota.formatted("excluded", "brief", "2h"),
                quota.formatted("kube-system", "brief", "2h"))
            .map(it -> Ref.of(test.store(it)))
            .toList();
    test.lead();
    test.edit(kept.get(0), TestController.label(TimeToLive.LABEL, "1d"));
    assertThat(test.has(brief)).isTrue();

    test.skip(Duration.ofHours(3));

    Eventually.holds("the deletion", () -> !test.has(brief));
    test.settle();
    assertThat(kept).allMatch(test::has);
  }
}
