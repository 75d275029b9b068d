package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.configMaps;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** One stored object, or one large request, stops nothing else. */
class StoredObjectsIT extends SharedCluster {
  @Test
  void anEditThatMovesAPolicyToAnotherWebhookHoldsWhileNoLeaderRegistersIt() {
    String lease = "/apis/coordination.k8s.io/v1/namespaces/pratique/leases/pratique";
    cluster.enforce("moved", rule("kinds: [Pod]", DENY));
    String registered = cluster.webhooks("validating").path("webhooks").toString();
    cluster.must("PATCH", lease, "spec: {holderIdentity: another, leaseDurationSeconds: 3600}");
    try {
      cluster.await("the Lease to be lost", () -> !replica.isLeader());
      for (String settings :
          List.of(
              "failurePolicy: Ignore",
              "webhookConfiguration: {matchConditions: [{name: c, expression: 'true'}]}")) {
        String message = "Edit " + settings.length();
        String spec = settings + "\n" + rule("kinds: [Pod]", DENY.replace("Not here.", message));
        cluster.plane.apply(TestCluster.clusterPolicy("moved", spec));
        cluster.await(
            "the edit",
            () -> {
              TestCluster.Reply reply = tryPod("prod", "1Gi");
              assertThat(reply.succeeded()).isFalse();
              return reply.message().contains(message);
            });
      }
      assertThat(cluster.webhooks("validating").path("webhooks")).hasToString(registered);
    } finally {
      cluster.must("DELETE", lease, "");
      cluster.await("the Lease", replica::isLeader);
    }
  }

  @Test
  void aPolicyThatNoWebhookCanExpressKeepsNoOtherOut() {
    enforceCel("swapped", "apiGroups: [v1], apiVersions: [''], resources: ['*']", "false");
    cluster.enforce(
        "odd-name",
        "webhookConfiguration: {matchConditions: [{name: 'not a name!', expression: 'true'}]}\n"
            + rule("kinds: [Pod]", DENY));
    cluster.enforce("later", rule("kinds: [ConfigMap]", DENY));

    assertThat(tryConfigMap("prod").message()).contains("later", "Not here.");
    assertThat(tryPod("prod", "1Gi").message()).contains("odd-name", "Not here.");
  }

  @Test
  void aHugeKeyOrDeepNestingInAStoredPolicyStopsNothingEvenAfterARestart() {
    // No webhook checks what is stored in kube-system.
    String huge =
        """
        {"apiVersion": "kyverno.io/v1", "kind": "Policy", "metadata": {"name": "%s"}, "spec": {"rules": [{"name": "r",
          "match": {"any": [{"resources": {"kinds": ["Secret"]}}]}, "validate": {"pattern": %s}}]}}""";
    for (String document :
        List.of(
            huge.formatted("long", "{\"" + "k".repeat(60_000) + "\": 1}"),
            huge.formatted("deep", "{\"a\":".repeat(1_500) + "1" + "}".repeat(1_500)))) {
      assertThat(
              cluster
                  .plane
                  .run(document, "create", "--raw", policies("kube-system"), "-f", "-")
                  .errors())
          .isEmpty();
    }
    cluster.enforce("before", rule("kinds: [ConfigMap]", DENY));
    replica.terminate();
    replica.start().awaitReady();
    cluster.enforce("after", rule("kinds: [Pod]", DENY));

    assertThat(tryConfigMap("prod").message()).contains("before");
    assertThat(tryPod("prod", "1Gi").message()).contains("after");
    cluster.await(
        "the deep one's status",
        () ->
            cluster
                .plane
                .kubectl(
                    "get",
                    "policies.kyverno.io",
                    "deep",
                    "-n",
                    "kube-system",
                    "-o",
                    "jsonpath={.status.conditions}")
                .contains("Ready"));
    cluster.plane.kubectl("delete", "policies.kyverno.io", "--all", "-n", "kube-system");
  }

  @Test
  void aStoredPolicyWithOneBrokenRuleIsEnforcedAfterARestart() {
    replica.terminate();
    cluster.plane.apply(
        TestCluster.clusterPolicy(
            "half",
            rule("kinds: [Pod]", DENY)
                + "- {name: broken, match: {any: [{resources: {kinds: [ConfigMap]}}]}, validate: {failureAction: Enforce, pattern: {metadata: {name: '{{ to_upper( }}'}}}}"));
    replica.start().awaitReady();
    cluster.await("the status", () -> cluster.policy("half").has("status"));
    cluster.awaitWebhooksInEffect();

    assertThat(tryPod("prod", "1Gi").message()).contains("Not here.");
    assertThat(tryConfigMap("prod").message()).contains("half", "broken");
    assertThat(cluster.policy("half").at("/status/conditions/0").toString())
        .contains("\"False\"", "sound rules are in force");
  }

  @Test
  void aWatchThatLosesItsPermissionServesNothingStale() {
    String role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/pratique:";
    cluster.must(
        "POST",
        configMaps("platform"),
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: gate}, data: {state: open}}");
    cluster.enforce(
        "gate",
        rule(
            "kinds: [Pod]",
            "context: [{name: gate, configMap: {namespace: platform, name: gate}}], validate: {failureAction: Enforce, deny: {conditions: {all: [{key: '{{ gate.data.state }}', operator: NotEquals, value: open}]}}}"));
    assertThat(tryPod("prod", "1Gi").succeeded()).isTrue();

    try {
      for (String name : List.of("admission", "background")) {
        cluster.must(
            "PUT",
            role + name,
            cluster.get(role + name).toString().replace("\"configmaps\"", "\"podtemplates\""));
      }
      // Permissions are checked only when a watch opens.
      cluster.restartApiServer();
      cluster.await(
          "the refusal", () -> tryPod("prod", "1Gi").message().contains("cannot get resource"));
    } finally {
      cluster.plane.kubectl("replace", "-f", "deploy/rbac.yaml");
    }
    cluster.await("the recovery", () -> tryPod("prod", "1Gi").succeeded());
  }

  @Test
  void reviewsThatWouldFillTheHeapTogetherAreEachAnswered() throws Exception {
    cluster.enforce("maps", rule("kinds: [ConfigMap]", DENY));
    String review =
        """
        {"request": {"uid": "large", "operation": "CREATE", "namespace": "prod", "kind": {"version": "v1", "kind": "ConfigMap"},
          "object": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "m"}, "list": [%s{}]}}}""";
    ExecutorService senders = Executors.newFixedThreadPool(4);
    try {
      // The first size fits this small heap one at a time, and the second never does.
      for (int maps : List.of(400_000, 950_000)) {
        byte[] request =
            TlsClient.request("POST", "/validate/fail", review.formatted("{},".repeat(maps)));
        Callable<String> call =
            () -> {
              try (TlsClient client = callController()) {
                return client.send(request).body();
              }
            };
        for (Future<String> answer : senders.invokeAll(Collections.nCopies(4, call))) {
          assertThat(answer.get()).contains("\"uid\":\"large\"", "\"allowed\":false");
        }
      }
    } finally {
      senders.shutdownNow();
    }
    assertThat(tryConfigMap("prod").message()).contains("Not here.");
  }
}
