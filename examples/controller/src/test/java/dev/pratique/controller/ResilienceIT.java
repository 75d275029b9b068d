package dev.pratique.controller;

import static dev.pratique.controller.Specs.defaultDenyIn;
import static dev.pratique.controller.TestCluster.namespaceYaml;
import static dev.pratique.controller.TestCluster.pod;
import static dev.pratique.controller.TestCluster.pods;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.testing.Corpus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The failures that take admission controllers down in production, under the shipped RBAC. */
class ResilienceIT {
  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    cluster = new TestCluster();
    cluster.namespace("busy", "");
  }

  @AfterEach
  void reset() {
    cluster.reset();
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void aHundredPoliciesAtOnceOnOneCoreAnd128MiBFailNoCallAndNoHealthCheck() throws Exception {
    Replica replica = cluster.replica().onOneCore().start().awaitReady();
    cluster.enforce("memory", Specs.memoryLimit("busy"));
    long failedBefore = cluster.failedWebhookCalls();
    List<Callable<JsonNode>> applying = new ArrayList<>();
    for (JsonNode policy : hundredPolicies()) {
      applying.add(
          () -> cluster.must("POST", "/apis/kyverno.io/v1/clusterpolicies", policy.toString()));
    }

    ExecutorService clients = Executors.newFixedThreadPool(20);
    try (Traffic calls = admissionTraffic();
        Traffic probes = new Traffic()) {
      probes.repeat(
          50,
          () ->
              assertThat(List.of(replica.status("/livez"), replica.status("/readyz")))
                  .containsOnly(200));
      calls.awaitFlowing();
      for (Future<JsonNode> applied : clients.invokeAll(applying)) {
        applied.get();
      }
      cluster.await("the policies", () -> replica.metrics().contains("pratique_policies 101.0"));
      for (int i = 0; i < 100; i++) {
        String name = "bulk-" + i;
        cluster.await(name, () -> TestCluster.isReady(cluster.policy(name)));
      }
      calls.assertFlawless();
      probes.assertFlawless();
    } finally {
      clients.shutdownNow();
    }
    assertThat(cluster.failedWebhookCalls()).isEqualTo(failedBefore);
  }

  /** Copies of the Pod Security policies, every other one enforced so that each call runs it. */
  private static List<JsonNode> hundredPolicies() {
    List<Manifest> models = Manifests.of(Corpus.path("workloads/pod-security.yaml")).read();
    List<JsonNode> policies = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      String text = models.get(i % models.size()).tree().toString();
      ObjectNode policy =
          (ObjectNode)
              Manifests.text(i % 2 == 0 ? text.replace("\"Audit\"", "\"Enforce\"") : text)
                  .read()
                  .get(0)
                  .tree();
      policy.withObject("/metadata").put("name", "bulk-" + i);
      policies.add(policy);
    }
    return policies;
  }

  @Test
  void replicasRestartedInTurnFailNoCallAndGenerateNothingTwice() throws Exception {
    try (Forwarder service = new Forwarder()) {
      List<Replica> replicas = twoReplicas(service);
      cluster.enforce("memory", Specs.memoryLimit("busy"));
      cluster.enforce("isolate", Specs.defaultDeny("rolling"));
      cluster.enforce("receipt", Specs.receipt("rolling", "Fail"));
      cluster.await(
          "both replicas",
          () -> replicas.stream().allMatch(it -> it.metrics().contains("pratique_policies 3.0")));
      long failedBefore = cluster.failedWebhookCalls();
      List<String> created = new CopyOnWriteArrayList<>();

      try (Traffic calls = admissionTraffic()) {
        calls.repeat(
            400,
            () -> {
              String name = "rolling-" + created.size();
              cluster.must("POST", "/api/v1/namespaces", namespaceYaml(name, "rolling: 'yes'"));
              created.add(name);
            });
        calls.awaitFlowing();
        // The leader first, so that the Lease changes hands twice.
        for (Replica replica :
            replicas.get(0).isLeader() ? replicas : List.of(replicas.get(1), replicas.get(0))) {
          replica.terminate();
          replica.start().awaitReady();
          cluster.await("the Service", () -> service.sendsTo(replica));
        }
        calls.assertFlawless();
      }

      // The API server counts an answer without the right uid as a failed call.
      assertThat(cluster.failedWebhookCalls()).isEqualTo(failedBefore);
      created.forEach(name -> cluster.await(name, () -> cluster.has(defaultDenyIn(name))));
      cluster.await(
          "the receipts", () -> Specs.receipts(cluster, "rolling").size() >= created.size());
      // Long enough for the new leader's catching up, which must find nothing to do.
      Replica.pause(6000);
      assertThat(Specs.receipts(cluster, "rolling")).containsExactlyInAnyOrderElementsOf(created);
    }
  }

  @Test
  void recoversByItselfFromLosingEveryReplicaAndThenTheApiServer() throws Exception {
    try (Forwarder service = new Forwarder()) {
      List<Replica> replicas = twoReplicas(service);
      cluster.enforce("memory", Specs.memoryLimit("'*'"));
      cluster.enforce(
          "no-secrets",
          """
          background: false
          rules:
            - name: never
              match: {any: [{resources: {kinds: [Secret]}}]}
              validate: {failureAction: Enforce, deny: {}}
          """);
      cluster.enforce("isolate", Specs.defaultDeny("recovered"));

      cluster.await(
          "a Pod's account",
          () -> cluster.has("/api/v1/namespaces/pratique/serviceaccounts/default"));
      replicas.forEach(Replica::kill);
      assertThat(cluster.send("POST", pods("busy"), pod("blocked", "app:1", "1Gi")).message())
          .contains("failed calling webhook");
      // What a cluster needs to bring the controller back: its Pod, and here even a new
      // certificate.
      cluster.must("POST", pods("pratique") + "?dryRun=All", restrictedPod("8Gi"));
      cluster.must("DELETE", "/api/v1/namespaces/pratique/secrets/pratique-tls", "");
      replicas.get(0).start().awaitReady();

      cluster.await(
          "admission",
          () ->
              cluster.send("POST", pods("busy") + "?dryRun=All", restrictedPod("1Gi")).succeeded());
      assertThat(
              cluster
                  .send(
                      "POST",
                      "/api/v1/namespaces/busy/secrets",
                      "{apiVersion: v1, kind: Secret, metadata: {name: s}}")
                  .message())
          .contains("denied the request", "no-secrets");
      cluster.namespace("recovered", "recovered: 'yes'");
      cluster.await("the NetworkPolicy", () -> cluster.has(defaultDenyIn("recovered")));

      cluster.restartApiServer();

      cluster.enforce("sidecar", Specs.sidecar("busy"));
      assertThat(
              cluster
                  .must("POST", pods("busy") + "?dryRun=All", restrictedPod("1Gi"))
                  .at("/spec/containers"))
          .hasSize(2);
      cluster.must("DELETE", defaultDenyIn("recovered"), "");
      cluster.await("it to come back", () -> cluster.has(defaultDenyIn("recovered")));
    }
  }

  private static List<Replica> twoReplicas(Forwarder service) {
    List<Replica> replicas =
        Stream.generate(
                () -> service.add(cluster.replica(Replica.freePort(), service.port()).start()))
            .limit(2)
            .toList();
    replicas.forEach(Replica::awaitReady);
    cluster.await("the Service", () -> replicas.stream().allMatch(service::sendsTo));
    return replicas;
  }

  private static Traffic admissionTraffic() {
    String rehearsal = pods("busy") + "?dryRun=All";
    return new Traffic()
        .repeat(20, () -> cluster.must("POST", rehearsal, restrictedPod("1Gi")))
        .repeat(20, () -> cluster.must("POST", rehearsal, restrictedPod("1Gi")))
        .repeat(
            20,
            () ->
                assertThat(cluster.send("POST", rehearsal, restrictedPod("2Gi")).message())
                    .contains("Memory is limited"));
  }

  private static String restrictedPod(String memory) {
    return """
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: app
              image: app:1
              resources: {limits: {memory: %s}}
              securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
        """
        .formatted(memory);
  }
}
