package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.configMap;
import static dev.pratique.controller.TestCluster.configMaps;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs two replicas under traffic and changing policies. In the first half it kills them and
 * restarts the API server; in the second they live on, so that their heaps can be compared. It
 * fails on a wrong verdict, a generated resource that is lost, doubled or left over, and a heap
 * that grows. The property {@code pratique.minutes} is the number of minutes, 20 by default.
 */
@ExtendWith(SharedPlane.class)
class Soak {
  private static final String POLICIES = "/apis/kyverno.io/v1/clusterpolicies";
  private static final String HERE = configMaps("soak");
  private static final int LIVE_TRIGGERS = 50;
  private static final Duration BETWEEN_FAULTS = Duration.ofSeconds(40);

  /** A synchronized copy of each trigger, and a receipt whose random name shows a second run. */
  private static final String GENERATION =
      """
      rules:
        - name: copy
          match: {any: [{resources: {kinds: [ConfigMap], selector: {matchLabels: {role: trigger}}}}]}
          generate:
            {apiVersion: v1, kind: ConfigMap, namespace: soak, name: "copy-{{ request.object.metadata.name }}", synchronize: true,
             data: {metadata: {labels: {role: copy, of: "{{ request.object.metadata.name }}"}}}}
        - name: receipt
          match: {any: [{resources: {kinds: [ConfigMap], operations: [CREATE], selector: {matchLabels: {role: trigger}}}}]}
          generate:
            {apiVersion: v1, kind: ConfigMap, namespace: soak, name: "receipt-{{ random('[a-z]{12}') }}",
             data: {metadata: {labels: {role: receipt, of: "{{ request.object.metadata.name }}"}}}}
      """;

  private final TestCluster cluster;
  private final List<Replica> replicas = new ArrayList<>();
  private final Random random = new Random();
  private final AtomicInteger verdicts = new AtomicInteger();
  private final AtomicInteger policyChanges = new AtomicInteger();
  private final List<String> triggers = new ArrayList<>();
  private int oldestLiveTrigger;

  Soak(TestCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void twoReplicasStayRightThroughFaults() throws IOException, InterruptedException {
    try (Forwarder service = new Forwarder()) {
      while (replicas.size() < 2) {
        replicas.add(service.add(cluster.replica(Replica.freePort(), service.port()).start()));
      }
      replicas.forEach(Replica::awaitReady);
      cluster.namespace("soak", "");
      cluster.enforce("memory", Specs.memoryLimit("soak"));
      cluster.enforce("generation", GENERATION);
      // Nobody can tell afterwards whether a trigger of the same second came before the policy.
      Replica.pause(1000);
      run(Duration.ofMinutes(Integer.getInteger("pratique.minutes", 20)));
    }
  }

  private void run(Duration length) throws InterruptedException {
    try (Traffic traffic = new Traffic()) {
      traffic
          .repeat(100, this::checkVerdicts)
          .repeat(1000, this::replaceATrigger)
          .repeat(2000, this::changeAPolicy);
      Deadline calm = Deadline.after(length.dividedBy(2));
      int faults = 0;
      while (!calm.isExpired()) {
        causeFault(faults++);
        Replica.pause(BETWEEN_FAULTS.toMillis());
      }
      // The replica that was killed last needs time to load all its classes and fill its caches.
      Replica.pause(length.dividedBy(8).toMillis());
      List<Long> earlier = replicas.stream().map(Replica::liveHeapBytes).toList();
      Replica.pause(length.multipliedBy(3).dividedBy(8).toMillis());
      List<Long> later = replicas.stream().map(Replica::liveHeapBytes).toList();
      traffic.assertFlawless();
      System.out.printf(
          Locale.ROOT,
          "%d faults, %d verdicts, %d triggers, %d policy changes; live bytes %s, then %s%n",
          faults,
          verdicts.get(),
          triggers.size(),
          policyChanges.get(),
          earlier,
          later);
      for (int i = 0; i < replicas.size(); i++) {
        assertThat(later.get(i)).as("live bytes").isLessThan(earlier.get(i) * 11 / 10);
      }
    }
    List<String> live = triggers.subList(oldestLiveTrigger, triggers.size());
    Deadline converged = Deadline.after(Duration.ofMinutes(2));
    while (!made("copy").equals(live) && !converged.isExpired()) {
      Replica.pause(500);
    }
    assertThat(made("copy")).containsExactlyElementsOf(live);
    cluster.await("the backlog to empty", () -> cluster.state("work").isEmpty());
    assertThat(made("receipt")).containsExactlyElementsOf(triggers);
    System.out.println("no verdict was wrong, and no resource lost, doubled or left over");
  }

  private void causeFault(int number) {
    if (number % 3 == 2) {
      cluster.restartApiServer();
    } else {
      boolean leader = number % 3 == 0;
      Replica victim = replicas.get(replicas.get(0).isLeader() == leader ? 0 : 1);
      victim.kill();
      victim.start().awaitReady();
    }
  }

  /** Sends a request until both the API server and the webhook have answered it. */
  private TestCluster.Reply answered(String method, String path, String body) {
    Deadline deadline = Deadline.after(Duration.ofMinutes(3));
    String problem = "";
    while (!deadline.isExpired()) {
      try {
        TestCluster.Reply reply = cluster.send(method, path, body);
        // An API server that is starting knows no custom kinds and refuses all that it would admit.
        boolean starting =
            reply.message().contains("not yet ready")
                || (reply.code() == 404 && !reply.body().has("details"));
        if (reply.code() < 500 && !starting) {
          return reply;
        }
        problem = reply.message();
      } catch (IllegalStateException unreachable) {
        problem = String.valueOf(unreachable.getCause());
      }
      Replica.pause(200);
    }
    throw new AssertionError("no answer for minutes: " + problem);
  }

  private void checkVerdicts() {
    String rehearsal = TestCluster.pods("soak") + "?dryRun=All";
    assertThat(answered("POST", rehearsal, TestCluster.pod("web", "app:1", "1Gi")).message())
        .isEmpty();
    assertThat(answered("POST", rehearsal, TestCluster.pod("web", "app:1", "2Gi")).message())
        .contains("Memory is limited");
    verdicts.addAndGet(2);
  }

  /** A conflict, or a trigger that is not there, means that an unanswered attempt went through. */
  private void replaceATrigger() {
    String name = String.format(Locale.ROOT, "t%06d", triggers.size());
    assertThat(answered("POST", HERE, configMap(name, "role: trigger")).code()).isIn(201, 409);
    triggers.add(name);
    // Nothing is owed for a trigger that goes before a leader has seen it, so each waits for that.
    String oldest = triggers.get(oldestLiveTrigger);
    if (triggers.size() - oldestLiveTrigger > LIVE_TRIGGERS
        && answered("GET", HERE + "?labelSelector=of%3D" + oldest, "").body().path("items").size()
            > 1) {
      assertThat(answered("DELETE", HERE + "/" + oldest, "").code()).isIn(200, 404);
      oldestLiveTrigger++;
    }
  }

  /** Creates or deletes one of ten policies, which run on each request and deny none. */
  private void changeAPolicy() {
    String name = "churn-" + random.nextInt(10);
    String spec =
        Specs.memoryLimit("soak")
            .replace("<=1Gi", "<=" + (10 + policyChanges.incrementAndGet()) + "Gi");
    if (!answered("DELETE", POLICIES + "/" + name, "").succeeded()) {
      assertThat(answered("POST", POLICIES, TestCluster.clusterPolicy(name, spec)).code())
          .isIn(201, 409);
    }
  }

  /** Returns the trigger of each generated resource with a role, sorted. */
  private List<String> made(String role) {
    return cluster.get(HERE + "?labelSelector=role%3D" + role).findValuesAsText("of").stream()
        .sorted()
        .toList();
  }
}
