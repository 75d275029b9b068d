package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.configMap;
import static dev.pratique.controller.TestCluster.configMaps;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * What a controller with 128 MiB makes of a cluster that was in use before it started: cleanups
 * that are due or done, and resources that are huge.
 */
@ExtendWith(SharedPlane.class)
class FirstStartIT {
  private static final String CLEANUPS = "/apis/kyverno.io/v2/clustercleanuppolicies";
  private static final String TENANT_CLEANUPS =
      "/apis/kyverno.io/v2/namespaces/lived-in/cleanuppolicies";
  private static final String QUOTA = "/api/v1/namespaces/lived-in/resourcequotas";
  private static final List<String> NAMESPACES = List.of("lived-in", "kube-system", "left-alone");
  private static final CustomKind GADGETS = new CustomKind("Gadget");
  private static final int LARGE_CONFIG_MAPS = 150;

  private static TestCluster cluster;
  private static Replica replica;

  @BeforeAll
  static void start(TestCluster shared) {
    cluster = shared;
    List.of("lived-in", "left-alone", "bulky").forEach(name -> cluster.namespace(name, ""));
    GADGETS.install(cluster);
    Instant due = Instant.now().plusSeconds(65).truncatedTo(ChronoUnit.MINUTES);
    scheduleCleanups(due);
    storeWhatCanExpire();
    storeHugeResources();
    cluster.await("the cleanups to be due", () -> Instant.now().isAfter(due));
    cluster.must(
        "PATCH",
        CLEANUPS + "/done/status",
        "status: {lastExecutionTime: '%s'}".formatted(due.plusSeconds(1)));
    replica = cluster.replica("--exclude-namespace=left-alone").start().awaitReady();
    // Each policy's status is written after its deletions.
    for (String policy : List.of(CLEANUPS + "/due", TENANT_CLEANUPS + "/quotas")) {
      cluster.await(policy, () -> cluster.get(policy).path("status").has("lastExecutionTime"));
    }
  }

  private static void scheduleCleanups(Instant due) {
    String policy =
        """
        apiVersion: kyverno.io/v2
        kind: %s
        metadata: {name: %s}
        spec:
          schedule: "%s * * * *"
          match: {any: [{resources: {kinds: [%s], selector: {matchLabels: {cleanup: %2$s}}}}]}
        """;
    int minute = due.atOffset(ZoneOffset.UTC).getMinute();
    for (String name : List.of("due", "done")) {
      cluster.must(
          "POST",
          CLEANUPS,
          policy.formatted("ClusterCleanupPolicy", name, minute, "ConfigMap, Gadget"));
    }
    cluster.must(
        "POST",
        TENANT_CLEANUPS,
        policy.formatted("CleanupPolicy", "quotas", minute, "ResourceQuota, ConfigMap"));
  }

  private static void storeWhatCanExpire() {
    for (String namespace : NAMESPACES) {
      for (String policy : List.of("due", "done", "quotas")) {
        cluster.must("POST", configMaps(namespace), configMap(policy, "cleanup: " + policy));
      }
      cluster.must("POST", configMaps(namespace), configMap("brief", "cleanup.kyverno.io/ttl: 1s"));
    }
    cluster.must("POST", configMaps("default"), configMap("quotas", "cleanup: quotas"));
    cluster.must(
        "POST", configMaps("lived-in"), configMap("lasting", "cleanup.kyverno.io/ttl: 1d"));
    cluster.must(
        "POST",
        QUOTA,
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: limits, labels: {cleanup: quotas}}}");
  }

  private static void storeHugeResources() {
    String due = "{\"cleanup\": \"due\"}";
    String longKey = "{\"" + "k".repeat(60_000) + "\": 1}";
    for (String gadget :
        List.of(
            GADGETS.json("a-deep", "{}", "{\"a\":".repeat(1_500) + "1" + "}".repeat(1_500)),
            GADGETS.json("b-long", "{}", longKey),
            GADGETS.json("c-stale", due, "{}"),
            GADGETS.json("d-plain", "{}", "{}"))) {
      assertThat(
              cluster
                  .plane
                  .run(gadget, "create", "--raw", GADGETS.path("v1", "lived-in"), "-f", "-")
                  .errors())
          .isEmpty();
    }
    String large =
        """
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "large-%s"}, "data": {"key": "%s"}}""";
    for (int i = 0; i < LARGE_CONFIG_MAPS; i++) {
      cluster.must("POST", configMaps("bulky"), large.formatted(i, "x".repeat(900_000)));
    }
    cluster.plane.apply(
        TestCluster.clusterPolicy(
            "owned",
            """
            rules:
              - name: owned
                match: {any: [{resources: {kinds: [Gadget], namespaces: [lived-in]}}, {resources: {kinds: [ConfigMap], namespaces: [bulky]}}]}
                validate: {pattern: {metadata: {labels: {owner: "?*"}}}}
            """));
  }

  @AfterAll
  static void stop() {
    if (replica != null) {
      cluster.reset();
      List.of(CLEANUPS, TENANT_CLEANUPS).forEach(path -> cluster.must("DELETE", path, ""));
      for (int i = 0; i < LARGE_CONFIG_MAPS; i++) {
        cluster.must("DELETE", configMaps("bulky") + "/large-" + i, "");
      }
    }
  }

  private static List<String> namespacesWith(String configMap) {
    return NAMESPACES.stream().filter(it -> cluster.has(configMaps(it) + "/" + configMap)).toList();
  }

  /** Returns the first result on each resource of a namespace, by the resource's name. */
  private static Map<String, String> results(String namespace) {
    Map<String, String> results = new TreeMap<>();
    for (JsonNode report : cluster.get(TestCluster.reports(namespace)).path("items")) {
      results.put(report.at("/scope/name").asText(), report.at("/results/0/result").asText());
    }
    return results;
  }

  @Test
  void aCleanupLeavesKubeSystemAndExcludedNamespacesAlone() {
    assertThat(namespacesWith("due")).containsExactly("kube-system", "left-alone");
  }

  @Test
  void aCleanupThatItsStatusShowsAsDoneDoesNotRun() {
    assertThat(namespacesWith("done")).isEqualTo(NAMESPACES);
  }

  @Test
  void aTenantsCleanupDeletesNeitherItsQuotaNorAnythingElsewhere() {
    assertThat(namespacesWith("quotas")).doesNotContain("lived-in");
    assertThat(cluster.has(configMaps("default") + "/quotas")).isTrue();
    assertThat(cluster.has(QUOTA + "/limits")).isTrue();
  }

  @Test
  void aTimeToLiveEndsOutsideKubeSystemAndExcludedNamespaces() {
    cluster.await("the deletion", () -> !namespacesWith("brief").contains("lived-in"));

    assertThat(namespacesWith("brief")).containsExactly("kube-system", "left-alone");
    assertThat(namespacesWith("lasting")).containsExactly("lived-in");
  }

  @Test
  void oversizedCustomResourcesStopNeitherTheScanNorTheCleanupOfTheirKind() {
    cluster.await("the last report", () -> results("lived-in").containsKey("d-plain"));

    assertThat(cluster.has(GADGETS.path("v1", "lived-in") + "/c-stale")).isFalse();
    assertThat(results("lived-in"))
        .containsEntry("a-deep", "fail")
        .containsEntry("b-long", "fail")
        .containsEntry("d-plain", "fail");
  }

  @Test
  void configMapsThatOutweighTheHeapAreAllReportedOn() {
    cluster.await("the reports", () -> results("bulky").size() == LARGE_CONFIG_MAPS);

    assertThat(replica.status("/livez")).isEqualTo(200);
    assertThat(replica.log()).doesNotContain("OutOfMemoryError");
  }
}
