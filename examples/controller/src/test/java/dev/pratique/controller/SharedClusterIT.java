package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.configMaps;
import static dev.pratique.controller.TestCluster.pod;
import static dev.pratique.controller.TestCluster.pods;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.testing.Corpus;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * What tenants and odd spellings must not get past, in a cluster with Kyverno 1.19's CRDs and the
 * shipped RBAC.
 */
class SharedClusterIT {
  private static final String DRY_RUN = "?dryRun=All";
  private static final String DENY =
      "validate: {failureAction: Enforce, message: Not here., deny: {}}";

  private static TestCluster cluster;
  private static Replica replica;

  @BeforeAll
  static void start() {
    cluster = new TestCluster(Corpus.path("kyverno-1.19/crds"));
    replica = cluster.replica("--drain-seconds=0").start().awaitReady();
    List.of("tenant", "prod").forEach(name -> cluster.namespace(name, ""));
    cluster.await("the webhooks", () -> cluster.webhooks("validating").has("webhooks"));
  }

  @AfterEach
  void removePolicies() {
    cluster.must("DELETE", "/apis/kyverno.io/v1/clusterpolicies", "");
    cluster.must("DELETE", policies("tenant"), "");
    cluster.must("DELETE", "/apis/policies.kyverno.io/v1/validatingpolicies", "");
    cluster.await(
        "the webhooks to go", () -> cluster.webhooks("validating").path("webhooks").size() == 1);
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  private static String policies(String namespace) {
    return "/apis/kyverno.io/v1/namespaces/" + namespace + "/policies";
  }

  private static String rule(String match, String body) {
    return "background: false\nrules:\n- {name: r, match: {any: [{resources: {%s}}]}, %s}\n"
        .formatted(match, body);
  }

  private static String policy(String name, String spec) {
    return TestCluster.clusterPolicy(name, spec).replace("ClusterPolicy", "Policy");
  }

  private static void enforceIn(String namespace, String name, String spec) {
    cluster.must("POST", policies(namespace), policy(name, spec));
    cluster.await(name, () -> TestCluster.isReady(cluster.get(policies(namespace) + "/" + name)));
    cluster.awaitWebhooksInEffect();
  }

  private static void enforceCel(String name, String resourceRule, String expression) {
    String path = "/apis/policies.kyverno.io/v1/validatingpolicies";
    cluster.must(
        "POST",
        path,
        """
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: %s}
        spec:
          validationActions: [Deny]
          evaluation: {background: {enabled: false}}
          matchConstraints: {resourceRules: [{operations: [CREATE, UPDATE], %s}]}
          validations: [{expression: "%s", message: Not here.}]
        """
            .formatted(name, resourceRule, expression));
    cluster.await(
        name, () -> cluster.get(path + "/" + name).at("/status/conditionStatus/ready").asBoolean());
    cluster.awaitWebhooksInEffect();
  }

  private static TestCluster.Reply tryPod(String namespace, String memory) {
    return cluster.send("POST", pods(namespace) + DRY_RUN, pod("web", "app:1", memory));
  }

  private static TestCluster.Reply tryConfigMap(String namespace) {
    return cluster.send(
        "POST",
        configMaps(namespace) + DRY_RUN,
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: m}}");
  }

  @Test
  void aTenantsFailingConditionsDenyOnlyItsOwnPods() {
    enforceIn(
        "tenant",
        "failing",
        "webhookConfiguration: {matchConditions: [{name: c, expression: \"object.metadata.labels.missing == 'x'\"}]}\n"
            + rule("kinds: [Pod]", DENY));

    assertThat(tryPod("prod", "1Gi").succeeded()).isTrue();
    assertThat(tryPod("tenant", "1Gi").message()).contains("denied the request", "failing");
  }

  @Test
  void whileTheControllerIsDownWildcardsBlockNoLeaseNoPolicyAndNothingOutsideATenant() {
    enforceIn("tenant", "everything", rule("kinds: ['*']", DENY));
    cluster.enforce(
        "labelled",
        rule("kinds: ['*'], operations: [UPDATE, DELETE], selector: {matchLabels: {a: b}}", DENY));
    String lease = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";
    replica.terminate();
    try {
      assertThat(tryConfigMap("tenant").message()).contains("failed calling webhook");
      assertThat(tryConfigMap("prod").succeeded()).isTrue();
      cluster.must(
          "POST",
          "/apis/rbac.authorization.k8s.io/v1/clusterroles" + DRY_RUN,
          "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}}");
      cluster.must(
          "POST",
          lease,
          "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: node}}");
      cluster.must("PATCH", lease + "/node", "spec: {holderIdentity: node}");
      cluster.must("DELETE", policies("tenant") + "/everything", "");
      cluster.must("DELETE", "/apis/kyverno.io/v1/clusterpolicies/labelled", "");
    } finally {
      replica.start().awaitReady();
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
  void aPolicyForOneVersionHoldsForTheOthersWhateverElseNamesTheKind() {
    String scalers =
        "apiGroups: [autoscaling], resources: [horizontalpodautoscalers], apiVersions: ";
    String scaler =
        """
        apiVersion: autoscaling/%s
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec: {maxReplicas: %s, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
        """;
    enforceCel(
        "few",
        scalers + "[v2]",
        "object.apiVersion == 'autoscaling/v2' && object.spec.maxReplicas < 10");
    enforceCel("unrelated", scalers + "[v1]", "object.apiVersion == 'autoscaling/v1'");

    for (String version : List.of("v1", "v2")) {
      String path =
          "/apis/autoscaling/" + version + "/namespaces/prod/horizontalpodautoscalers" + DRY_RUN;
      assertThat(cluster.send("POST", path, scaler.formatted(version, 50)).message())
          .contains("few failed: Not here.");
      cluster.must("POST", path, scaler.formatted(version, 5));
    }
  }

  @Test
  void aMadeUpReviewLeadsToNoWork() throws Exception {
    String source = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}";
    cluster.must("POST", configMaps("prod"), source);
    cluster.enforce(
        "clone",
        rule(
            "kinds: [ServiceAccount], names: [robot], operations: [DELETE]",
            "generate: {apiVersion: v1, kind: ConfigMap, name: copy, namespace: '{{ request.namespace }}', clone: {namespace: prod, name: settings}}"));
    String review =
        """
        {"request": {"uid": "made-up", "operation": "DELETE", "namespace": "tenant", "name": "robot",
          "kind": {"version": "v1", "kind": "ServiceAccount"}, "resource": {"version": "v1", "resource": "serviceaccounts"},
          "oldObject": {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"namespace": "tenant", "name": "robot", "uid": "1"}}}}""";
    // The path that the API server quotes to any user while the controller cannot be reached.
    String shown =
        URI.create(cluster.webhooks("validating").at("/webhooks/0/clientConfig/url").asText())
            .getPath();
    assertThat(cluster.webhooks("validating").at("/webhooks/0/failurePolicy").asText())
        .isEqualTo("Fail");
    String chain =
        new String(
            Base64.getDecoder()
                .decode(
                    cluster
                        .webhooks("validating")
                        .at("/webhooks/0/clientConfig/caBundle")
                        .asText()),
            UTF_8);

    try (TlsClient client = new TlsClient(replica.port, new Identity(chain, "", chain))) {
      for (String path :
          List.of(
              "/validate/fail",
              "/validate/fail/changes",
              shown,
              shown.replace("/family", "/changes/family"))) {
        assertThat(client.send(TlsClient.request("POST", path, review)).body())
            .contains("made-up", "\"allowed\":true");
      }
    }
    String accounts = "/api/v1/namespaces/default/serviceaccounts";
    cluster.must(
        "POST", accounts, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}");
    cluster.must("DELETE", accounts + "/robot", "");

    cluster.await("the real request's clone", () -> cluster.has(configMaps("default") + "/copy"));
    assertThat(cluster.has(configMaps("tenant") + "/copy")).isFalse();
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
}
