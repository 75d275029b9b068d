package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.testing.Corpus;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/**
 * Compares the CPU time of starting with 17 policies, and with 1,000 policies and 1,000 exceptions.
 * It is a benchmark, which {@code .ci/long-run StartUpCost} runs.
 */
class StartUpCost {
  private static final String POLICIES = "/apis/kyverno.io/v1/clusterpolicies";
  private static final String EXCEPTION =
      """
      apiVersion: kyverno.io/v2
      kind: PolicyException
      metadata: {name: %1$s}
      spec:
        exceptions: [{policyName: %1$s, ruleNames: ["*"]}]
        match: {any: [{resources: {kinds: [Pod], names: [%1$s]}}]}
      """;

  @Test
  void aThousandPoliciesAndExceptionsCostAtMostThreeTimesSeventeen() {
    List<Manifest> workload = Manifests.of(Corpus.path("workloads/pod-security.yaml")).read();
    try (TestCluster cluster = new TestCluster(Corpus.path("kyverno-1.19/crds"))) {
      workload.forEach(policy -> cluster.must("POST", POLICIES, policy.tree().toString()));
      Duration few = measure(cluster, workload.size() + " policies");

      for (int i = 0; i < 1_000; i++) {
        ObjectNode policy = workload.get(i % workload.size()).tree().deepCopy();
        if (i >= workload.size()) {
          policy.withObject("/metadata").put("name", "copy-" + i);
          cluster.must("POST", POLICIES, policy.toString());
        }
        cluster.must(
            "POST",
            "/apis/kyverno.io/v2/namespaces/default/policyexceptions",
            EXCEPTION.formatted(policy.at("/metadata/name").asText()));
      }
      Duration many = measure(cluster, "1,000 policies and 1,000 exceptions");
      System.out.printf(Locale.ROOT, "ratio: %.2f%n", (double) many.toMillis() / few.toMillis());
      assertThat(many).isLessThanOrEqualTo(few.multipliedBy(3));
    }
  }

  /** Returns the cost of the first start, which also writes every status. */
  private static Duration measure(TestCluster cluster, String what) {
    Replica replica = cluster.replica("--drain-seconds=0").withHeap(256).start().awaitReady();
    Duration ready = replica.cpuTime();
    while (!Lists.newArrayList(cluster.get(POLICIES).path("items")).stream()
        .allMatch(TestCluster::isReady)) {
      Replica.pause(1_000);
    }
    Duration all = replica.cpuTime();
    System.out.printf(
        Locale.ROOT,
        "%s: %.1f s of CPU until it is ready, %.1f s until every policy is; %d MiB of live heap%n",
        what,
        ready.toMillis() / 1e3,
        all.toMillis() / 1e3,
        replica.liveHeapBytes() >> 20);
    replica.terminate();
    cluster.plane.kubectl(
        "delete", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "--all");
    return all;
  }
}
