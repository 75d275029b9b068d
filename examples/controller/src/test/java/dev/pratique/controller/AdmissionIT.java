package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.configMaps;
import static dev.pratique.controller.TestCluster.pod;
import static dev.pratique.controller.TestCluster.pods;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One controller under the shipped RBAC, called by a real API server. */
class AdmissionIT {
  private static final String IMAGE = "app:1";
  private static final String DRY_RUN = "?dryRun=All";
  private static TestCluster cluster;
  private static Replica replica;

  @BeforeAll
  static void start() {
    cluster = new TestCluster();
    replica = cluster.replica("--allow-registry=127.0.0.1:*").start().awaitReady();
    cluster.await("the webhooks", () -> cluster.webhooks("validating").has("webhooks"));
    cluster.awaitWebhooksInEffect();
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      try (TestCluster closing = cluster) {
        assertThat(closing.logs()).doesNotContain("forbidden", "giving up");
      }
    }
  }

  @Test
  void deniesAPodOverItsMemoryLimitInKyvernosWords() {
    cluster.namespace("limits", "");
    cluster.enforce("memory", Specs.memoryLimit("limits"));

    assertThat(cluster.send("POST", pods("limits"), pod("big", IMAGE, "2Gi")).message())
        .isEqualTo(
            """
            admission webhook "validate.kyverno.svc-fail" denied the request:\s

            resource Pod/limits/big was blocked due to the following policies\s

            memory:
              at-most-1gi: 'validation error: Memory is limited to 1Gi. rule at-most-1gi failed
                at path /spec/containers/0/resources/limits/memory/'
            """);
    cluster.must("POST", pods("limits"), pod("small", IMAGE, "1Gi"));
    assertThat(cluster.policy("memory").at("/status/rulecount/validate").asInt()).isEqualTo(1);
    assertThat(replica.metrics())
        .contains(
            "pratique_admission_duration_seconds_count{outcome=\"denied\",webhook=\"/validate/fail\"}");
  }

  @Test
  void reportsAuditViolationsOfStoredResourcesOnly() {
    String reports = "/apis/wgpolicyk8s.io/v1alpha2/namespaces/audit/policyreports";
    String rule =
        """
        rules:
          - name: team
            match: {any: [{resources: {kinds: [Pod], namespaces: [audit]}}]}
            validate: {failureAction: Audit, message: Name a team., pattern: {metadata: {labels: {team: "?*"}}}}
        """;
    cluster.namespace("audit", "");
    String older = uid(cluster.must("POST", pods("audit"), pod("older", IMAGE, "1Gi")));
    cluster.enforce("scanned", rule);
    cluster.enforce("at-admission", "background: false\n" + rule);

    cluster.must("POST", pods("audit") + DRY_RUN, pod("rehearsed", IMAGE, "1Gi"));
    String newer = uid(cluster.must("POST", pods("audit"), pod("newer", IMAGE, "1Gi")));

    cluster.await(
        "both results", () -> cluster.get(reports + "/" + newer).at("/summary/fail").asInt() == 2);
    cluster.await("the scan", () -> cluster.has(reports + "/" + older));
    assertThat(cluster.get(reports + "/" + older).findValuesAsText("policy"))
        .containsExactly("scanned");
    assertThat(cluster.get(reports + "/" + newer).findValuesAsText("message"))
        .allMatch(message -> message.startsWith("validation error: Name a team."));
    assertThat(cluster.get(reports).path("items")).hasSize(2);

    cluster.must("PATCH", pods("audit") + "/newer", "metadata: {labels: {team: a}}");
    cluster.await(
        "both passes", () -> cluster.get(reports + "/" + newer).at("/summary/pass").asInt() == 2);

    cluster.plane.kubectl("delete", "clusterpolicy", "scanned", "at-admission");
    cluster.await("the reports to go", () -> cluster.get(reports).path("items").isEmpty());
  }

  @Test
  void injectsASidecar() {
    cluster.namespace("mesh", "");
    cluster.enforce("sidecar", Specs.sidecar("mesh"));

    JsonNode stored = cluster.must("POST", pods("mesh"), pod("web", IMAGE, "1Gi"));

    assertThat(stored.at("/spec/containers").findValuesAsText("image"))
        .containsExactlyInAnyOrder(IMAGE, "proxy:1");
  }

  @Test
  void deniesAnUnsignedImageAndPinsASignedOneWithoutWedgingOlderDeployments(@TempDir Path folder)
      throws Exception {
    try (SignedImages images = new SignedImages(folder)) {
      String deployment =
          """
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: older, namespace: images, labels: {release: %s}}
          spec:
            selector: {matchLabels: {app: older}}
            template:
              metadata: {labels: {app: older}}
              spec: {containers: [{name: app, image: '%s'}]}
          """;
      String older = "/apis/apps/v1/namespaces/images/deployments/older";
      cluster.namespace("images", "");
      cluster.plane.apply(deployment.formatted("a", images.unsigned));
      cluster.await("its Pod", () -> !cluster.get(pods("images")).path("items").isEmpty());
      cluster.must(
          "POST",
          "/api/v1/namespaces/pratique/secrets",
          "{apiVersion: v1, kind: Secret, metadata: {name: signer}, stringData: {cosign.pub: %s}}"
              .formatted(TestCluster.JSON.writeValueAsString(images.publicKey)));
      cluster.enforce(
          "signed",
          """
          rules:
            - name: by-us
              match: {any: [{resources: {kinds: [Pod], namespaces: [images]}}]}
              verifyImages:
                - imageReferences: ["%1$s/*"]
                  failureAction: Enforce
                  attestors:
                    - entries:
                        - keys:
                            secret: {name: signer, namespace: pratique}
                            rekor: {ignoreTlog: true, url: "http://%1$s"}
                            ctlog: {ignoreSCT: true}
          """
              .formatted(images.host));

      assertThat(cluster.send("POST", pods("images"), pod("bad", images.unsigned, "1Gi")).message())
          .contains(
              "denied the request", "failed to verify image " + images.unsigned, "no signatures");
      assertThat(
              cluster
                  .must("POST", pods("images"), pod("good", images.signed, "1Gi"))
                  .at("/spec/containers/0/image")
                  .asText())
          .isEqualTo(images.signed + "@" + images.signedDigest);

      cluster.plane.apply(deployment.formatted("a", images.unsigned));
      cluster.plane.apply(deployment.formatted("b", images.unsigned));
      assertThat(cluster.get(older).at("/spec/template/spec/containers/0/image").asText())
          .isEqualTo(images.unsigned);
      cluster.must(
          "DELETE",
          older + "?propagationPolicy=Foreground",
          "{kind: DeleteOptions, apiVersion: v1, propagationPolicy: Foreground}");
      cluster.await("the Deployment to go", () -> !cluster.has(older));
      assertThat(
              cluster
                  .plane
                  .run(deployment.formatted("a", images.unsigned), "create", "-f", "-")
                  .errors())
          .contains("denied the request");
      cluster.plane.kubectl("delete", "clusterpolicy", "signed");
    }
  }

  @Test
  void refusesABrokenPolicyWithItsDiagnostics() {
    String broken =
        TestCluster.clusterPolicy(
            "broken",
            """
            rules:
              - name: typo
                match: {any: [{resources: {kinds: [Pod]}}]}
                validate: {pattern: {metadata: {name: "{{ to_upper(request.name }}"}}}
            """);

    assertThat(cluster.send("POST", "/apis/kyverno.io/v1/clusterpolicies", broken).message())
        .contains(
            "denied the request",
            "ClusterPolicy/broken#/spec/rules/0/validate/pattern/metadata/name error[");

    // No webhook covers kube-system, so there it is stored, and only its status can tell.
    String stored = "/apis/kyverno.io/v1/namespaces/kube-system/policies";
    cluster.must("POST", stored, broken.replace("ClusterPolicy", "Policy"));
    cluster.await("the status", () -> cluster.get(stored + "/broken").has("status"));
    JsonNode ready = cluster.get(stored + "/broken").at("/status/conditions/0");
    assertThat(ready.path("status").asText()).isEqualTo("False");
    assertThat(ready.path("message").asText())
        .contains("Policy/kube-system/broken#/spec/rules/0", "error[");
    assertThat(replica.metrics()).contains("pratique_policies_refused 1.0");
  }

  @Test
  void readsConfigMapsNamespacesRolesTheApiAndGlobalContext() {
    cluster.namespace("context", "tier: gold");
    cluster.must(
        "POST",
        configMaps("context"),
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: red}}");
    cluster.plane.kubectl(
        "create", "clusterrolebinding", "admin-views", "--clusterrole=view", "--user=admin");
    cluster.plane.apply(
        """
        apiVersion: kyverno.io/v2
        kind: GlobalContextEntry
        metadata: {name: maps}
        spec: {kubernetesResource: {group: "", version: v1, resource: configmaps, namespace: context}}
        """);
    cluster.enforce(
        "context",
        """
        background: false
        rules:
          - name: annotate
            match:
              any:
                - resources: {kinds: [Pod], namespaceSelector: {matchLabels: {tier: gold}}}
                  clusterRoles: [view]
            context:
              - {name: settings, configMap: {name: settings, namespace: context}}
              - {name: account, apiCall: {urlPath: /api/v1/namespaces/context/serviceaccounts/default, jmesPath: metadata.name}}
              - {name: absent, apiCall: {urlPath: /api/v1/namespaces/context/configmaps/none, default: none}}
              - {name: maps, globalReference: {name: maps, jmesPath: "length(@)"}}
            mutate:
              patchStrategicMerge:
                metadata: {annotations: {seen: "{{ settings.data.colour }} {{ account }} {{ absent }} {{ maps }}"}}
        """);
    Supplier<String> seen =
        () ->
            cluster
                .send("POST", pods("context") + DRY_RUN, pod("p", IMAGE, "1Gi"))
                .body()
                .at("/metadata/annotations/seen")
                .asText();
    cluster.await("all sources", () -> seen.get().equals("red default none 1"));

    cluster.must("PATCH", configMaps("context") + "/settings", "data: {colour: blue}");
    cluster.must(
        "POST", configMaps("context"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: more}}");
    cluster.await("the changes", () -> seen.get().equals("blue default none 2"));

    cluster.must("PATCH", "/api/v1/namespaces/context", "metadata: {labels: {tier: tin}}");
    cluster.await("the selector to miss", () -> seen.get().isEmpty());
  }

  @Test
  void appliesExceptions() {
    cluster.namespace("excepted", "");
    cluster.enforce("strict", Specs.memoryLimit("excepted"));
    cluster.plane.apply(
        """
        apiVersion: kyverno.io/v2
        kind: PolicyException
        metadata: {name: database, namespace: excepted}
        spec:
          exceptions: [{policyName: strict, ruleNames: [at-most-1gi]}]
          match: {any: [{resources: {kinds: [Pod], names: [database]}}]}
        """);

    cluster.await(
        "the exception",
        () -> cluster.send("POST", pods("excepted"), pod("database", IMAGE, "8Gi")).succeeded());
    assertThat(cluster.send("POST", pods("excepted"), pod("other", IMAGE, "8Gi")).succeeded())
        .isFalse();
  }

  @Test
  void enforcesACelPolicyThatAsksTheAuthorizer() {
    cluster.namespace("cel", "");
    cluster.plane.apply(
        """
        apiVersion: policies.kyverno.io/v1
        kind: NamespacedValidatingPolicy
        metadata: {name: no-admins, namespace: cel}
        spec:
          validationActions: [Deny]
          evaluation: {background: {enabled: false}}
          matchConstraints:
            resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [services], operations: [CREATE]}]
          validations:
            - expression: "!authorizer.group('').resource('pods').namespace('cel').check('delete').allowed()"
              message: Use a lesser account.
        """);
    awaitCelPolicy("cel", "no-admins");
    String service =
        "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}";
    assertThat(cluster.send("POST", "/api/v1/namespaces/cel/services", service).message())
        .contains("no-admins failed: Use a lesser account.");
  }

  @Test
  void aCelPolicyThatIsNotScannedKeepsOneResultWhateverItsOutcome() {
    cluster.namespace("outcome", "");
    cluster.plane.apply(
        """
        apiVersion: policies.kyverno.io/v1
        kind: NamespacedValidatingPolicy
        metadata: {name: sized, namespace: outcome}
        spec:
          validationActions: [Audit]
          evaluation: {background: {enabled: false}}
          matchConstraints:
            resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}]
          validations: [{expression: "int(object.data.size) < 3"}]
        """);
    awaitCelPolicy("outcome", "sized");
    String map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, data: {size: '1'}}";
    String report =
        "/apis/wgpolicyk8s.io/v1alpha2/namespaces/outcome/policyreports/"
            + uid(cluster.must("POST", configMaps("outcome"), map));
    cluster.await("the pass", () -> cluster.get(report).at("/summary/pass").asInt() == 1);

    cluster.must("PATCH", configMaps("outcome") + "/m", "data: {size: large}");

    cluster.await("the error", () -> cluster.get(report).at("/summary/error").asInt() == 1);
    assertThat(cluster.get(report).path("results")).hasSize(1);
  }

  private static void awaitCelPolicy(String namespace, String name) {
    String policy =
        "/apis/policies.kyverno.io/v1/namespaces/"
            + namespace
            + "/namespacedvalidatingpolicies/"
            + name;
    cluster.await(
        "the status", () -> cluster.get(policy).at("/status/conditionStatus/ready").asBoolean());
    cluster.awaitWebhooksInEffect();
  }

  @Test
  void guardsAKindThatIsDefinedLaterFromWhenItsPolicyIsReady() {
    cluster.plane.apply(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          scope: Namespaced
          names: {kind: Widget, plural: widgets}
          versions:
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
            - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
        """);
    cluster.await(
        "the kind",
        () ->
            cluster
                .plane
                .run("", "api-resources", "--api-group=example.com")
                .output()
                .contains("Widget"));
    cluster.enforce(
        "widgets",
        """
        background: false
        rules:
          - name: none
            match: {any: [{resources: {kinds: [Widget]}}]}
            validate: {failureAction: Enforce, message: No widgets., deny: {}}
        """);

    for (String version : List.of("example.com/v1", "example.com/v2")) {
      String widget = "{apiVersion: %s, kind: Widget, metadata: {name: w}}".formatted(version);
      assertThat(
              cluster
                  .send("POST", "/apis/" + version + "/namespaces/default/widgets", widget)
                  .message())
          .contains("No widgets.");
    }
  }

  @Test
  void registersWhatPoliciesNeedAndRestoresIt() {
    cluster.namespace("narrow", "");
    cluster.enforce(
        "narrow",
        """
        webhookConfiguration:
          failurePolicy: Ignore
          matchConditions: [{name: named, expression: "object.metadata.name == 'refused'"}]
        rules:
          - name: never
            match: {any: [{resources: {kinds: [LimitRange], operations: [CREATE]}}]}
            validate: {failureAction: Enforce, deny: {}}
        """);
    JsonNode webhooks = cluster.webhooks("validating").path("webhooks");
    assertThat(webhooks)
        .filteredOn(
            it -> it.path("name").asText().equals("validate.kyverno.svc-ignore-finegrained-narrow"))
        .singleElement()
        .satisfies(it -> assertThat(it.findValues("resources")).hasToString("[[\"limitranges\"]]"))
        .satisfies(
            it ->
                assertThat(it.at("/namespaceSelector/matchExpressions/0/values"))
                    .hasToString("[\"kube-node-lease\",\"kube-system\",\"pratique\"]"));
    String ranges = "/api/v1/namespaces/narrow/limitranges" + DRY_RUN;
    String range = "{apiVersion: v1, kind: LimitRange, metadata: {name: %s}}";
    assertThat(cluster.send("POST", ranges, range.formatted("refused")).message())
        .contains("finegrained-narrow\" denied");
    cluster.must("POST", ranges, range.formatted("other"));

    cluster.plane.kubectl("delete", "validatingwebhookconfiguration", "pratique");

    cluster.await("the configuration", () -> cluster.webhooks("validating").has("webhooks"));
    cluster.awaitWebhooksInEffect();
    assertThat(cluster.send("POST", ranges, range.formatted("refused")).succeeded()).isFalse();
  }

  @Test
  void theShippedManifestsAreValidAndGrantLittle() {
    assertThat(
            cluster
                .plane
                .run("", "apply", "--dry-run=server", "--warnings-as-errors", "-f", "deploy")
                .exitCode())
        .isZero();
    assertThat(
            List.of(
                "get secrets -n default",
                "create pods -n default",
                "create rolebindings -n pratique",
                "update clusterpolicies",
                "update validatingwebhookconfigurations/other"))
        .allSatisfy(
            action -> {
              String question = "auth can-i --as=system:serviceaccount:pratique:pratique " + action;
              assertThat(cluster.plane.run("", question.split(" ")).output()).startsWith("no");
            });
  }

  private static String uid(JsonNode resource) {
    return resource.at("/metadata/uid").asText();
  }
}
