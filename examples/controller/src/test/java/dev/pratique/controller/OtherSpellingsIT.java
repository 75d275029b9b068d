package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.configMaps;
import static dev.pratique.controller.TestCluster.pod;
import static dev.pratique.controller.TestCluster.pods;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** No other way to send a change gets past a rule. */
class OtherSpellingsIT extends SharedCluster {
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
  void theDefaultFiltersYieldToARuleThatNamesTheKindAndCoverNoCustomKind() {
    cluster.enforce("named", rule("kinds: [Node, ReplicaSet, example.org/v1/Binding]", DENY));
    cluster.plane.apply(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: bindings.example.org}
        spec:
          group: example.org
          scope: Namespaced
          names: {kind: Binding, plural: bindings}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
        """);
    String bindings = "/apis/example.org/v1/namespaces/prod/bindings";
    cluster.await(
        "the kind", () -> cluster.plane.run("", "get", "--raw", bindings).exitCode() == 0);
    Supplier<TestCluster.Reply> binding =
        () ->
            cluster.send(
                "POST",
                bindings + DRY_RUN,
                "{apiVersion: example.org/v1, kind: Binding, metadata: {name: b}}");
    Supplier<TestCluster.Reply> node =
        () ->
            cluster.send(
                "POST",
                "/api/v1/nodes" + DRY_RUN,
                "{apiVersion: v1, kind: Node, metadata: {name: node}}");

    assertThat(binding.get().message()).contains("Not here.");
    assertThat(node.get().message()).contains("Not here.");
    assertThat(
            cluster
                .send(
                    "POST",
                    "/apis/apps/v1/namespaces/prod/replicasets" + DRY_RUN,
                    workload("ReplicaSet", ""))
                .message())
        .contains("Not here.");

    cluster.enforce("named", rule("kinds: ['*'], names: [node, b]", DENY));
    assertThat(binding.get().message()).contains("Not here.");
    assertThat(node.get().succeeded()).isTrue();
  }

  private static String workload(String kind, String port) {
    return """
        apiVersion: apps/v1
        kind: %s
        metadata: {name: web}
        spec:
          replicas: 0
          selector: {matchLabels: {app: web}}
          template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app, ports: [%s]}]}}
        """
        .formatted(kind, port);
  }

  @Test
  void resizingAndEphemeralContainersMeetTheRulesForPodsAndForEveryKind() {
    String pod = pods("prod") + "/running";
    cluster.must("POST", pods("prod"), pod("running", "app:1", "1Gi"));
    cluster.enforce("memory", Specs.memoryLimit("prod"));
    String larger =
        "{\"spec\": {\"containers\": [{\"name\": \"app\", \"resources\": {\"limits\": {\"memory\": \"2Gi\"}}}]}}";

    assertThat(
            cluster
                .plane
                .run(
                    "",
                    "patch",
                    "pod",
                    "running",
                    "-n",
                    "prod",
                    "--subresource=resize",
                    "-p",
                    larger)
                .errors())
        .contains("Memory is limited");
    cluster.enforce(
        "any",
        rule(
            "kinds: ['*'], names: [running]",
            "validate: {failureAction: Enforce, allowExistingViolations: false, message: No debugging., deny: {}}"));
    assertThat(
            cluster
                .send(
                    "PATCH",
                    pod + "/ephemeralcontainers",
                    "spec: {ephemeralContainers: [{name: debug, image: shell}]}")
                .message())
        .contains("No debugging.");
  }

  @Test
  void anOldViolationExcusesOnlyItself() {
    String deployments = "/apis/apps/v1/namespaces/prod/deployments";
    cluster.must("POST", deployments, workload("Deployment", "{containerPort: 80, hostPort: 80}"));
    cluster.enforce(
        "baseline",
        rule(
            "kinds: [Pod]",
            "validate: {failureAction: Enforce, podSecurity: {level: baseline, version: latest}}"));

    cluster.must("PATCH", deployments + "/web", "metadata: {labels: {release: b}}");
    assertThat(
            cluster
                .send("PATCH", deployments + "/web", "spec: {template: {spec: {hostPID: true}}}")
                .message())
        .contains("denied the request", "hostPID");
  }

  @Test
  void aMadeUpReviewLetsNoPolicyPostOrQuoteTheCluster() throws Exception {
    String limits = "/api/v1/namespaces/prod/limitranges";
    cluster.enforce(
        "posting",
        rule(
            "kinds: [ConfigMap], names: [poster]",
            """
            context: [{name: made, apiCall: {method: POST, urlPath: %s, data: [{key: metadata, value: {name: posted}}]}}], \
            validate: {failureAction: Enforce, message: 'made a {{ made.kind }}', deny: {}}"""
                .formatted(limits)));
    String review =
        """
        {"request": {"uid": "made-up", "operation": "CREATE", "namespace": "tenant", "name": "poster",
          "kind": {"version": "v1", "kind": "ConfigMap"}, "resource": {"version": "v1", "resource": "configmaps"},
          "object": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "tenant", "name": "poster"}}}}""";

    String poster = "{apiVersion: v1, kind: ConfigMap, metadata: {name: poster}}";
    assertThat(cluster.send("POST", configMaps("tenant") + DRY_RUN, poster).message())
        .contains("made a LimitRange");

    try (TlsClient client = callController()) {
      assertThat(client.send(TlsClient.request("POST", "/validate/fail", review)).body())
          .contains("\"allowed\":false", "closed to this caller")
          .doesNotContain("made a LimitRange");
    }
    assertThat(cluster.has(limits + "/posted")).isFalse();

    cluster.send("POST", configMaps("tenant"), poster);
    assertThat(cluster.has(limits + "/posted")).isTrue();
    cluster.must("DELETE", limits + "/posted", "");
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
    try (TlsClient client = callController()) {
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
}
