package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Has a controller with 256 MiB scan a cluster under 100 policies while it admits Pods: first a
 * tenth of the cluster, then all of it. It fails unless each resource gets one report, a second
 * scan writes nothing and no admission call fails. The property {@code pratique.namespaces} is the
 * number of namespaces, 500 by default, each of which holds 40 resources.
 */
@ExtendWith(SharedPlane.class)
class Scale {
  private static final List<String> KINDS =
      List.of("ConfigMap", "ServiceAccount", "Service", "Pod");
  private static final int EACH_KIND = 10;
  private static final int TIERS = 4;
  private static final int POLICIES = 100;
  private static final String REPORTS = "/apis/wgpolicyk8s.io/v1alpha2/policyreports";
  private static final Pattern SCANNED =
      Pattern.compile("scanned (\\d+) resources, and (\\d+) need");

  private final TestCluster cluster;
  private final Set<String> resources = ConcurrentHashMap.newKeySet();
  private int namespaces;

  Scale(TestCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void scansInBoundedMemoryAndLinearTime() throws InterruptedException {
    int size = Integer.getInteger("pratique.namespaces", 500);
    Duration tenth = measure(size / 10);
    Duration whole = measure(size);
    print(
        "ten times the resources cost %.1f times the CPU",
        1.0 * whole.toMillis() / tenth.toMillis());
  }

  /** Returns the controller's CPU time from being ready to the end of its first scan. */
  private Duration measure(int size) throws InterruptedException {
    growTo(size);
    IntStream.range(0, POLICIES).forEach(this::createPolicy);
    long failedCalls = cluster.failedWebhookCalls();
    Replica replica = cluster.replica().withHeap(256).start().awaitReady();
    Duration ready = replica.cpuTime();
    Duration cpu;
    cluster.await("admission", () -> !tryPod("latest").succeeded());
    try (Traffic calls = new Traffic()) {
      calls.repeat(500, this::admitOneAndDenyOne);
      assertThat(awaitScan(replica, 0)).as("new reports").isEqualTo(resources.size());
      cpu = replica.cpuTime().minus(ready);

      long writes = reportWrites();
      int scans = scans(replica).size();
      cluster.must(
          "PATCH", "/apis/kyverno.io/v1/clusterpolicies/p0", "metadata: {labels: {scan: again}}");
      assertThat(awaitScan(replica, scans)).as("changed reports").isZero();
      assertThat(reportWrites()).as("writes of reports").isEqualTo(writes);
      calls.assertFlawless();
    }
    assertThat(cluster.failedWebhookCalls()).as("failed calls").isEqualTo(failedCalls);
    List<String> reported = reportedResources();
    assertThat(reported.size()).as("reports").isEqualTo(resources.size());
    assertThat(resources.equals(Set.copyOf(reported))).as("a report on each").isTrue();
    print(
        "%d namespaces, %d resources: %.1f s of CPU for the first scan, %d MiB live afterwards",
        size, resources.size(), cpu.toMillis() / 1000.0, replica.liveHeapBytes() >> 20);
    cluster.reset();
    cluster.must("DELETE", "/apis/policies.kyverno.io/v1/validatingpolicies", "");
    return cpu;
  }

  /** Adds namespaces, and deletes the reports in those that there were. */
  private void growTo(int size) {
    inParallel(0, namespaces, i -> cluster.must("DELETE", TestCluster.reports("team-" + i), ""));
    inParallel(
        namespaces,
        size,
        i -> {
          cluster.namespace("team-" + i, "scale: 'yes', tier: t" + i % TIERS);
          for (int n = 0; n < EACH_KIND * KINDS.size(); n++) {
            String kind = KINDS.get(n % KINDS.size());
            String path = "/api/v1/namespaces/team-%s/%s".formatted(i, plural(kind));
            resources.add(
                cluster.must("POST", path, resource(kind, n, "1")).at("/metadata/uid").asText());
          }
        });
    namespaces = size;
  }

  private static void inParallel(int from, int to, IntConsumer work) {
    ForkJoinPool threads = new ForkJoinPool(8);
    threads.submit(() -> IntStream.range(from, to).parallel().forEach(work)).join();
    threads.shutdown();
  }

  private static String plural(String kind) {
    return kind.toLowerCase(Locale.ROOT) + "s";
  }

  /** One in forty lacks a label that the policies ask for. */
  private static String resource(String kind, int number, String tag) {
    String content =
        switch (kind) {
          case "ConfigMap" -> "data: {settings: " + "x".repeat(1000) + "}";
          case "Service" -> "spec: {clusterIP: None, ports: [{port: 80}]}";
          case "Pod" -> "spec: {containers: [{name: app, image: 'app:" + tag + "'}]}";
          default -> "automountServiceAccountToken: false";
        };
    return "{apiVersion: v1, kind: %s, metadata: {name: r%s, labels: {app: shop, %s: us}}, %s}"
        .formatted(kind, number, number == 0 ? "ownre" : "owner", content);
  }

  /**
   * Each kind has five policies for all namespaces and five for each tier, so that a report has ten
   * results. Half are ClusterPolicies and half ValidatingPolicies.
   */
  private void createPolicy(int number) {
    String kind = KINDS.get(number % KINDS.size());
    int tier = number / 20;
    String namespaces = tier == TIERS ? "scale: 'yes'" : "tier: t" + tier;
    boolean pods = kind.equals("Pod");
    if (number / KINDS.size() % 2 == 0) {
      cluster.must(
          "POST",
          "/apis/kyverno.io/v1/clusterpolicies",
          TestCluster.clusterPolicy(
              "p" + number,
              """
              rules:
                - name: r
                  match: {any: [{resources: {kinds: [%s], selector: {matchLabels: {app: shop}}, namespaceSelector: {matchLabels: {%s}}}}]}
                  validate: {failureAction: Enforce, pattern: %s}
              """
                  .formatted(
                      kind,
                      namespaces,
                      pods
                          ? "{spec: {containers: [{image: '!*:latest'}]}}"
                          : "{metadata: {labels: {owner: '?*'}}}")));
    } else {
      cluster.must(
          "POST",
          "/apis/policies.kyverno.io/v1/validatingpolicies",
          """
          apiVersion: policies.kyverno.io/v1
          kind: ValidatingPolicy
          metadata: {name: p%s}
          spec:
            validationActions: [Deny]
            matchConstraints:
              objectSelector: {matchLabels: {app: shop}}
              namespaceSelector: {matchLabels: {%s}}
              resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [%s], operations: [CREATE, UPDATE]}]
            validations: [{expression: "%s"}]
          """
              .formatted(
                  number,
                  namespaces,
                  plural(kind),
                  pods
                      ? "object.spec.containers.all(c, !c.image.endsWith(':latest'))"
                      : "'owner' in object.metadata.labels"));
    }
  }

  private TestCluster.Reply tryPod(String tag) {
    return cluster.send(
        "POST", TestCluster.pods("team-0") + "?dryRun=All", resource("Pod", 999, tag));
  }

  private void admitOneAndDenyOne() {
    assertThat(tryPod("1").message()).isEmpty();
    assertThat(tryPod("latest").message()).contains("denied the request");
  }

  private static List<MatchResult> scans(Replica replica) {
    return SCANNED.matcher(replica.log()).results().toList();
  }

  /** Waits for a scan to end, and returns how many reports it found out of date. */
  private static int awaitScan(Replica replica, int index) {
    while (scans(replica).size() <= index) {
      assertThat(replica.isAlive()).as(replica::log).isTrue();
      Replica.pause(200);
    }
    return Integer.parseInt(scans(replica).get(index).group(2));
  }

  private long reportWrites() {
    return cluster
        .plane
        .kubectl("get", "--raw=/metrics")
        .lines()
        .filter(
            line -> line.startsWith("apiserver_request_total") && line.contains("policyreports"))
        .filter(line -> !line.matches(".*verb=\"(GET|LIST|WATCH)\".*"))
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  private List<String> reportedResources() {
    List<String> uids = new ArrayList<>();
    String token = "";
    do {
      JsonNode page =
          cluster.get(
              REPORTS + "?limit=500&continue=" + URLEncoder.encode(token, StandardCharsets.UTF_8));
      for (JsonNode report : page.path("items")) {
        assertThat(report.path("results")).hasSize(10);
        uids.add(report.at("/scope/uid").asText());
      }
      token = page.at("/metadata/continue").asText("");
    } while (!token.isEmpty());
    return uids;
  }

  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
