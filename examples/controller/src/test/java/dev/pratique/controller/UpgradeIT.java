package dev.pratique.controller;

import static dev.pratique.controller.Specs.defaultDenyIn;
import static dev.pratique.controller.TestCluster.configMap;
import static dev.pratique.controller.TestCluster.configMaps;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.testing.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** This controller takes over what the controller of release 0.1.0 has left in a cluster. */
@ExtendWith(SharedPlane.class)
class UpgradeIT {
  private static final String LEASES = "/apis/coordination.k8s.io/v1/namespaces/pratique/leases";
  private static final String CERTIFICATE = "/api/v1/namespaces/pratique/secrets/pratique-tls";
  private static final String LABELS = "upgrade: 'yes'";
  private static final String CLONING =
      """
      rules:
        - name: clone
          match: {any: [{resources: {kinds: [Namespace], selector: {matchLabels: {upgrade: "yes"}}}}]}
          generate:
            {apiVersion: v1, kind: ConfigMap, name: shared, namespace: "{{ request.object.metadata.name }}",
             synchronize: true, clone: {namespace: old-source, name: shared}}
        - name: audit
          match: {any: [{resources: {kinds: [ConfigMap], namespaces: [old-source]}}]}
          validate: {pattern: {metadata: {labels: {owner: "?*"}}}}
      """;

  private final Path released =
      Programs.named(
          "pratique.released.controller",
          "the controller of 0.1.0 (set -Dpratique.released.controller)");

  @Test
  void takesOverTheCertificateTheLedgerTheReportsAndTheWaitingRequests(TestCluster cluster) {
    Replica old = cluster.replica().launchedBy(List.of("-jar", released.toString())).start();
    cluster.namespace("old-source", "");
    JsonNode source = cluster.must("POST", configMaps("old-source"), configMap("shared", ""));
    old.awaitReady();
    cluster.enforce("isolate", Specs.defaultDeny("upgrade"));
    cluster.enforce("receipt", Specs.receipt("upgrade", "Fail"));
    cluster.enforce("clone", CLONING);
    List.of("old-kept", "old-leaving").forEach(name -> cluster.namespace(name, LABELS));
    List<String> written =
        List.of(
            CERTIFICATE,
            defaultDenyIn("old-kept"),
            configMaps("old-kept") + "/shared",
            defaultDenyIn("old-leaving"),
            TestCluster.reportOn(source));
    written.forEach(path -> cluster.await(path, () -> cluster.has(path)));
    cluster.await(
        "the old leader to be idle",
        () -> Specs.receipts(cluster, "upgrade").size() == 2 && cluster.state("request").isEmpty());
    Map<String, JsonNode> uids = uids(cluster, written);

    // Without the Lease it still admits, and stores each request for a leader.
    cluster.must(
        "PATCH",
        LEASES + "/pratique",
        "spec: {holderIdentity: nobody, leaseDurationSeconds: 3600}");
    cluster.await("it to step down", () -> !old.isLeader());
    cluster.namespace("old-waiting", LABELS);
    cluster.await("the stored request", () -> !cluster.state("request").isEmpty());
    old.kill();
    cluster.must("DELETE", LEASES, "");
    cluster.replica(old.port, old.port).start().awaitReady();

    cluster.await("the waiting work", () -> cluster.state("request").isEmpty());
    assertThat(cluster.get(defaultDenyIn("old-waiting")).at("/metadata/labels/creator").asText())
        .isEqualTo("admin");
    assertThat(uids(cluster, written)).isEqualTo(uids);
    cluster.await(
        "admission",
        () ->
            cluster
                .send(
                    "PATCH",
                    "/api/v1/namespaces/old-leaving",
                    "metadata: {labels: {upgrade: 'no'}}")
                .succeeded());
    cluster.await(
        "a target to go with its match", () -> !cluster.has(defaultDenyIn("old-leaving")));
    cluster.must("DELETE", defaultDenyIn("old-kept"), "");
    cluster.await(
        "a target to come back, for the user whom the old ledger names",
        () ->
            cluster
                .get(defaultDenyIn("old-kept"))
                .at("/metadata/labels/creator")
                .asText()
                .equals("admin"));
    cluster.must(
        "PATCH",
        configMaps("old-source") + "/shared",
        "{metadata: {labels: {owner: us}}, data: {key: new}}");
    cluster.await(
        "the clone to follow",
        () ->
            cluster.get(configMaps("old-kept") + "/shared").at("/data/key").asText().equals("new"));
    cluster.await(
        "the report to follow",
        () ->
            cluster
                .get(TestCluster.reportOn(source))
                .path("results")
                .findValuesAsText("result")
                .equals(List.of("pass")));
    // Long enough for the catching up, which must find nothing to do.
    Replica.pause(6000);
    assertThat(Specs.receipts(cluster, "upgrade"))
        .containsExactlyInAnyOrder("old-kept", "old-leaving", "old-waiting");
  }

  private static Map<String, JsonNode> uids(TestCluster cluster, List<String> paths) {
    return paths.stream()
        .collect(
            Collectors.toMap(Function.identity(), path -> cluster.get(path).at("/metadata/uid")));
  }
}
