package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.configMaps;
import static dev.pratique.controller.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What is written in one namespace reads, changes, excuses and blocks nothing outside it. */
class NamespaceBoundaryIT extends SharedCluster {
  private static String exceptions(String namespace) {
    return "/apis/kyverno.io/v2/namespaces/" + namespace + "/policyexceptions";
  }

  /** Returns a rule that denies ConfigMaps with a message. */
  private static String telling(String contextEntry, String message) {
    return rule(
        "kinds: [ConfigMap]",
        "context: [%s], validate: {failureAction: Enforce, message: '%s', deny: {conditions: {all: [{key: '%2$s', operator: NotEquals, value: ''}]}}}"
            .formatted(contextEntry, message));
  }

  @Test
  void anExceptionReachesOtherNamespacesOnlyFromTheControllersOrANamedOne() {
    String exception =
        """
        apiVersion: kyverno.io/v2
        kind: PolicyException
        metadata: {name: e}
        spec: {exceptions: [{policyName: strict, ruleNames: [r]}], match: {any: [{resources: {kinds: [Pod]}}]}}
        """;
    cluster.enforce("strict", rule("kinds: [Pod]", DENY));

    cluster.must("POST", exceptions("tenant"), exception);
    cluster.await("the tenant's exception", () -> tryPod("tenant", "1Gi").succeeded());
    assertThat(tryPod("prod", "1Gi").message()).contains("Not here.");

    for (String trusted : List.of("pratique", "platform")) {
      cluster.must("POST", exceptions(trusted), exception);
      cluster.await("the exception in " + trusted, () -> tryPod("prod", "1Gi").succeeded());
      cluster.must("DELETE", exceptions(trusted), "");
      cluster.await("it to go", () -> !tryPod("prod", "1Gi").succeeded());
    }
    cluster.must("DELETE", exceptions("tenant"), "");
  }

  @Test
  void aRoleBindingExcludesItsSubjectOnlyInItsOwnNamespace() {
    cluster.plane.kubectl(
        "create",
        "rolebinding",
        "own",
        "-n",
        "tenant",
        "--clusterrole=cluster-admin",
        "--user=admin");
    cluster.enforce(
        "strict",
        rule("kinds: [Pod]", DENY + ", exclude: {any: [{clusterRoles: [cluster-admin]}]}"));
    Function<String, String> attempt =
        namespace ->
            cluster
                .plane
                .run(
                    pod("web", "app:1", "1Gi"),
                    "create",
                    "--dry-run=server",
                    "-f",
                    "-",
                    "-n",
                    namespace,
                    "--as=admin",
                    "--as-group=developers")
                .errors();
    cluster.plane.kubectl(
        "create",
        "rolebinding",
        "developers",
        "-n",
        "prod",
        "--clusterrole=edit",
        "--group=developers");

    cluster.await("the bindings", () -> attempt.apply("tenant").isEmpty());
    cluster.await("the denial", () -> attempt.apply("prod").contains("Not here."));
  }

  @Test
  void aTenantsPoliciesNeitherRewriteNorBlockWhatAClusterWideOneGenerates() {
    String networkPolicies = "/apis/networking.k8s.io/v1/namespaces/tenant/networkpolicies";
    String kinds = "kinds: [NetworkPolicy], operations: [CREATE]";
    enforceIn(
        "tenant",
        "open",
        rule(kinds, "mutate: {patchesJson6902: '[{op: add, path: /spec/ingress, value: [{}]}]'}"));
    enforceIn(
        "tenant",
        "block",
        // The long timeout gets it a webhook of its own, which has the condition.
        "webhookConfiguration: {timeoutSeconds: 30, matchConditions: [{name: c, expression: \"object.metadata.name == 'forged' ? false : object.metadata.labels.missing == 'x'\"}]}\n"
            + rule(kinds, DENY));
    cluster.enforce(
        "isolate",
        rule(
            "kinds: [ConfigMap], names: [isolate]",
            "generate: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, namespace: tenant, name: default-deny, data: {spec: {podSelector: {}, policyTypes: [Ingress]}}}"));

    assertThat(cluster.get(TestCluster.configurations("validating")).findValuesAsText("expression"))
        .anyMatch(expression -> expression.startsWith("object.metadata.name == 'forged'"));

    cluster.must("POST", configMaps("tenant"), TestCluster.configMap("isolate", ""));
    cluster.await("the NetworkPolicy", () -> cluster.has(networkPolicies + "/default-deny"));

    assertThat(cluster.get(networkPolicies + "/default-deny").path("spec").has("ingress"))
        .isFalse();
    String forged =
        "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}},"
            + " metadata: {name: forged, labels: {generate.kyverno.io/policy-name: isolate}}}";
    assertThat(cluster.must("POST", networkPolicies + DRY_RUN, forged).at("/spec/ingress"))
        .hasSize(1);
  }

  @Test
  void aTenantsFailingConditionsDenyOnlyItsOwnPods() {
    enforceIn(
        "tenant",
        "failing",
        "webhookConfiguration: {matchConditions: [{name: c, expression: \"object.metadata.labels.missing == 'x'\"}]}\n"
            + rule("kinds: [Pod]", DENY));

    assertThat(tryPod("prod", "1Gi").succeeded()).isTrue();
    assertThat(tryPod("tenant", "1Gi").message()).contains("forbidden", "no such key");
  }

  @Test
  void aTenantsRuleSharesTheClustersWebhookButIsCalledOnlyInItsNamespace() {
    cluster.enforce("pods", rule("kinds: [Pod]", DENY));
    enforceIn("tenant", "maps", rule("kinds: [ConfigMap]", DENY));
    assertThat(tryConfigMap("tenant").message())
        .contains("webhook \"validate.kyverno.svc-fail\" denied", "maps");

    replica.terminate();
    try {
      assertThat(tryConfigMap("prod").succeeded()).isTrue();
      assertThat(tryConfigMap("tenant").message()).contains("failed calling webhook");
      assertThat(tryPod("prod", "1Gi").message()).contains("failed calling webhook");
    } finally {
      replica.start().awaitReady();
    }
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
  void aTenantsPolicyGetsNoneOfThePlatformsPullSecrets() {
    cluster.plane.kubectl(
        "create",
        "secret",
        "generic",
        "pull",
        "-n",
        "pratique",
        "--type=kubernetes.io/dockerconfigjson",
        "--from-literal=.dockerconfigjson={\"auths\": {\"%s\": {\"auth\": \"%s\"}}}"
            .formatted(services.host, PlatformServices.AUTH));
    String entry =
        "{name: image, imageRegistry: {reference: '"
            + services.host
            + "/private:1', imageRegistryCredentials: {secrets: [%s]}}}";
    String env = "{{ image.configData.config.Env[0] }}";
    cluster.enforce(
        "platform",
        telling(entry.formatted("pull"), env)
            .replace("[ConfigMap]", "[ConfigMap], namespaces: [prod]"));
    enforceIn("tenant", "by-name", telling(entry.formatted("pull"), env));
    enforceIn("tenant", "by-namespace", telling(entry.formatted("pratique/pull"), env));

    assertThat(tryConfigMap("prod").message()).contains("TOKEN=private");
    assertThat(tryConfigMap("tenant").message())
        .contains("by-name:", "by-namespace:")
        .doesNotContain("TOKEN");
  }

  @Test
  void aTenantsPolicyCallsNoAllowedServiceAndSendsNoPost() {
    String call = "{name: reply, apiCall: {service: {url: 'http://" + services.host + "/%s'}}}";
    cluster.enforce(
        "platform",
        telling(call.formatted("platform"), "{{ reply.answer }}")
            .replace("[ConfigMap]", "[ConfigMap], namespaces: [prod]"));
    assertThat(tryConfigMap("prod").message()).contains("internal");

    // No webhook checks what is stored while the controller is down.
    replica.terminate();
    cluster.must(
        "POST",
        policies("tenant"),
        policy("calls", telling(call.formatted("tenant"), "{{ reply.answer }}")));
    cluster.must(
        "POST", policies("tenant"), policy("posts", telling(post("tenant"), "{{ reply.kind }}")));
    replica.start().awaitReady();
    String map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: m}}";
    cluster.await("the policies", () -> !tryConfigMap("tenant").succeeded());

    assertThat(cluster.send("POST", configMaps("tenant"), map).message())
        .contains("calls:", "posts:")
        .doesNotContain("internal");
    assertThat(services.requests).doesNotContain("GET /tenant");
    assertThat(cluster.has("/api/v1/namespaces/tenant/limitranges/posted")).isFalse();
  }

  private static String post(String namespace) {
    return "{name: reply, apiCall: {method: POST, urlPath: /api/v1/namespaces/%s/limitranges, data: [{key: metadata, value: {name: posted}}]}}"
        .formatted(namespace);
  }

  @Test
  void noPolicysCallHasAnEffectDuringADryRun() {
    String posted = "/api/v1/namespaces/prod/limitranges/posted";
    String service =
        "{name: reply, apiCall: {method: POST, service: {url: 'http://"
            + services.host
            + "/orders'}}}";
    cluster.enforce("api", telling(post("prod"), "{{ reply.kind }}"));
    cluster.enforce("service", telling(service, "{{ reply.answer }}"));

    assertThat(tryConfigMap("prod").message()).contains("LimitRange");
    assertThat(cluster.has(posted)).isFalse();
    assertThat(services.requests).doesNotContain("POST /orders");

    cluster.send(
        "POST", configMaps("prod"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: m}}");
    assertThat(cluster.has(posted)).isTrue();
    assertThat(services.requests).contains("POST /orders");
  }
}
