package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.configMap;
import static dev.pratique.controller.TestCluster.configMaps;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What generation must not overwrite, delete or store. */
@ExtendWith(SharedPlane.class)
class GenerationSafetyIT {
  private static final String CLUSTER_POLICIES = "/apis/kyverno.io/v1/clusterpolicies";
  private static final String TENANT_POLICIES = "/apis/kyverno.io/v1/namespaces/lodger/policies";
  private static final String TENANT_GENERATORS =
      "/apis/policies.kyverno.io/v1/namespaces/lodger/namespacedgeneratingpolicies";
  private static final CustomKind WIDGETS = new CustomKind("Widget");

  private static TestCluster cluster;
  private static Replica replica;

  @BeforeAll
  static void start(TestCluster shared) {
    cluster = shared;
    WIDGETS.install(cluster);
    replica = cluster.replica("--drain-seconds=0", "--resync-seconds=2").start();
    List.of("lodger", "landlord", "evidence", "versions", "again", "vault")
        .forEach(name -> cluster.namespace(name, ""));
    replica.awaitReady();
  }

  @AfterEach
  void removePolicies() {
    cluster.must("DELETE", CLUSTER_POLICIES, "");
    cluster.must("DELETE", TENANT_POLICIES, "");
    cluster.must("DELETE", TENANT_GENERATORS, "");
    cluster.await("the ledger to empty", () -> cluster.state("generation").isEmpty());
  }

  private static void enforceAsTenant(String rules) {
    cluster.must(
        "POST",
        TENANT_POLICIES,
        TestCluster.clusterPolicy("own", "rules:\n" + rules).replace("ClusterPolicy", "Policy"));
    cluster.await("the policy", () -> TestCluster.isReady(cluster.get(TENANT_POLICIES + "/own")));
    cluster.awaitWebhooksInEffect();
  }

  private static void awaitErrorInReport(JsonNode trigger, String rule, String text) {
    String report = TestCluster.reportOn(trigger);
    cluster.await(
        "the error of " + rule,
        () -> {
          for (JsonNode result : cluster.get(report).path("results")) {
            if ((result.path("policy").asText() + "/" + result.path("rule").asText())
                .startsWith("lodger/" + rule)) {
              assertThat(result.path("result").asText()).isEqualTo("error");
              assertThat(result.path("message").asText()).contains(text);
              return true;
            }
          }
          return false;
        });
  }

  @Test
  void aTenantsPolicyNeitherOverwritesNorDeletesTheAdministratorsQuota() {
    String quotas = "/api/v1/namespaces/lodger/resourcequotas";
    JsonNode quota =
        cluster.must(
            "POST",
            quotas,
            "{apiVersion: v1, kind: ResourceQuota, metadata: {name: limits}, spec: {hard: {pods: '1'}}}");
    enforceAsTenant(
        """
        - name: generate
          match: {any: [{resources: {kinds: [ConfigMap], names: [more]}}]}
          generate: {apiVersion: v1, kind: ResourceQuota, namespace: lodger, name: limits, synchronize: true, data: {spec: {hard: {pods: '999'}}}}
        - name: mutate
          match: {any: [{resources: {kinds: [ConfigMap], names: [more]}}]}
          mutate:
            targets: [{apiVersion: v1, kind: ResourceQuota, namespace: lodger, name: limits}]
            patchStrategicMerge: {spec: {hard: {pods: '999'}}}
        """);

    JsonNode trigger = cluster.must("POST", configMaps("lodger"), configMap("more", ""));
    awaitErrorInReport(trigger, "own/generate", "the policy did not make it");
    awaitErrorInReport(trigger, "own/mutate", "it limits the namespace");
    removePolicies();

    assertThat(cluster.get(quotas + "/limits")).isEqualTo(quota);
  }

  @Test
  void aTenantsPolicyWritesNothingOutsideItsNamespace() {
    JsonNode theirs = cluster.must("POST", configMaps("landlord"), configMap("rent", ""));
    cluster.must("POST", configMaps("lodger"), configMap("rent", ""));

    cluster.must(
        "POST",
        TENANT_GENERATORS,
        """
        apiVersion: policies.kyverno.io/v1
        kind: NamespacedGeneratingPolicy
        metadata: {name: abroad}
        spec:
          matchConstraints:
            resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE], resourceNames: [reach]}]
          generate:
            - template:
                interpolate: cel
                value: |
                  {apiVersion: v1, kind: ConfigMap, metadata: {name: planted, namespace: "(( object.metadata.labels.to ))"}}
        """);
    cluster.await(
        "the policy",
        () ->
            cluster
                .get(TENANT_GENERATORS + "/abroad")
                .at("/status/conditionStatus/ready")
                .asBoolean());
    enforceAsTenant(
        """
        - name: mutate
          match: {any: [{resources: {kinds: [ConfigMap], names: [reach]}}]}
          mutate:
            targets: [{apiVersion: v1, kind: ConfigMap, namespace: lodger, name: rent}]
            patchStrategicMerge: {data: {key: nothing}}
        """);

    JsonNode trigger =
        cluster.must("POST", configMaps("lodger"), configMap("reach", "to: landlord"));
    awaitErrorInReport(trigger, "abroad", "cannot generate a ConfigMap outside it");
    cluster.await(
        "the mutation at home",
        () ->
            cluster.get(configMaps("lodger") + "/rent").at("/data/key").asText().equals("nothing"));

    assertThat(cluster.get(configMaps("landlord")).path("items")).hasSize(1);
    assertThat(cluster.get(configMaps("landlord") + "/rent")).isEqualTo(theirs);
  }

  @Test
  void aTargetThatMadeItsPreconditionFalseStaysUntilItsTriggerLeavesTheRule() {
    String trigger = configMaps("evidence") + "/trigger";
    String made = configMaps("evidence") + "/made";
    cluster.enforce(
        "none-yet",
        """
        rules:
          - name: none-yet
            match: {any: [{resources: {kinds: [ConfigMap], namespaces: [evidence], selector: {matchLabels: {role: trigger}}}}]}
            context:
              - name: found
                apiCall: {urlPath: /api/v1/namespaces/evidence/configmaps, jmesPath: "items[?metadata.name == 'made'] | length(@)"}
            preconditions: {all: [{key: "{{ found }}", operator: Equals, value: 0}]}
            generate: {apiVersion: v1, kind: ConfigMap, namespace: evidence, name: made, synchronize: true, data: {data: {a: b}}}
        """);
    cluster.must("POST", configMaps("evidence"), configMap("trigger", "role: trigger"));
    cluster.await("the target", () -> cluster.has(made));
    JsonNode original = cluster.get(made);

    cluster.must("PATCH", trigger, "metadata: {annotations: {note: x}}");
    awaitResync();
    assertThat(cluster.get(made)).isEqualTo(original);

    cluster.must("PATCH", trigger, "metadata: {labels: {role: none}}");
    cluster.await("the target to go", () -> !cluster.has(made));
  }

  /** Long enough for each synchronized resource to be judged again. */
  private static void awaitResync() {
    Replica.pause(3000);
  }

  @Test
  void aRetiredVersionDeletesNeitherWhatItsTriggersMadeNorItsClones() {
    String made = configMaps("versions") + "/made";
    String clone = WIDGETS.path("v2", "versions") + "/clone";
    cluster.must("POST", WIDGETS.path("v1", "versions"), WIDGETS.json("source", "{}", "{}"));
    cluster.enforce(
        "versions",
        """
        rules:
          - name: for-widget
            match: {any: [{resources: {kinds: [example.test/v1/Widget], names: [trigger]}}]}
            generate: {apiVersion: v1, kind: ConfigMap, namespace: versions, name: made, synchronize: true, data: {data: {a: b}}}
          - name: of-widget
            match: {any: [{resources: {kinds: [ConfigMap], namespaces: [versions], names: [trigger]}}]}
            generate: {apiVersion: example.test/v1, kind: Widget, namespace: versions, name: clone, synchronize: true, clone: {namespace: versions, name: source}}
        """);
    cluster.must("POST", WIDGETS.path("v1", "versions"), WIDGETS.json("trigger", "{}", "{}"));
    cluster.must("POST", configMaps("versions"), configMap("trigger", ""));
    cluster.await("both", () -> cluster.has(made) && cluster.has(clone));

    WIDGETS.retireV1(cluster);
    awaitResync();
    replica.terminate();
    replica.start().awaitReady();
    cluster.await("the Lease", replica::isLeader);
    awaitResync();
    assertThat(List.of(made, clone)).allMatch(cluster::has);

    // What the version that is served says is evidence.
    cluster.must("DELETE", WIDGETS.path("v2", "versions") + "/trigger", "");
    cluster.must("DELETE", WIDGETS.path("v2", "versions") + "/source", "");
    cluster.await("both to go", () -> !cluster.has(made) && !cluster.has(clone));
  }

  @Test
  void resyncsKeepARandomNameAndAListedCloneUntilItsSourceLeavesTheList() {
    String source = configMaps("origin") + "/listed";
    String clone = configMaps("copies") + "/listed";
    String made = configMaps("copies") + "?labelSelector=generate.kyverno.io/rule-name";
    List.of("origin", "copies").forEach(name -> cluster.namespace(name, ""));
    cluster.must("POST", configMaps("origin"), configMap("listed", "share: all"));
    cluster.must("POST", configMaps("origin"), configMap("settings", "share: none"));
    cluster.must("PATCH", configMaps("origin") + "/settings", "data: {key: all}");
    cluster.enforce(
        "copies",
        """
        rules:
          - name: listed
            match: {any: [{resources: {kinds: [ConfigMap], namespaces: [copies], names: [trigger]}}]}
            context:
              - name: wanted
                apiCall: {urlPath: /api/v1/namespaces/origin/configmaps/settings, jmesPath: data.key, default: nothing}
            generate:
              namespace: copies
              synchronize: true
              cloneList: {namespace: origin, kinds: [v1/ConfigMap], selector: {matchLabels: {share: "{{ wanted }}"}}}
          - name: random
            match: {any: [{resources: {kinds: [ConfigMap], namespaces: [copies], names: [trigger]}}]}
            generate: {apiVersion: v1, kind: ConfigMap, namespace: copies, name: "r-{{ random('[a-z]{12}') }}", synchronize: true, data: {data: {a: b}}}
        """);
    cluster.must("POST", configMaps("copies"), configMap("trigger", ""));
    cluster.await("both", () -> cluster.get(made).path("items").size() == 2);
    JsonNode both = cluster.get(made).path("items");

    cluster.must("DELETE", configMaps("origin") + "/settings", "");
    awaitResync();
    assertThat(cluster.get(made).path("items")).isEqualTo(both);

    cluster.must(
        "POST", configMaps("origin"), configMap("settings", "").replace("key: v", "key: all"));
    cluster.must("PATCH", source, "data: {key: new}");
    cluster.await("the copy", () -> cluster.get(clone).at("/data/key").asText().equals("new"));
    cluster.must("PATCH", source, "metadata: {labels: {share: none}}");
    cluster.await("the clone to go", () -> !cluster.has(clone));
  }

  @Test
  void aPolicyThatIsDeletedAndCreatedAgainKeepsAllItsTargetsOrNone() {
    String spec =
        """
        rules:
          - name: one-each
            match: {any: [{resources: {kinds: [ConfigMap], namespaces: [again], names: ["trigger-*"]}}]}
            generate:
              {apiVersion: v1, kind: ConfigMap, namespace: again, name: "for-{{ request.object.metadata.name }}",
               synchronize: true, data: {metadata: {labels: {made: "yes"}}}}
        """;
    String targets = configMaps("again") + "?labelSelector=made";
    cluster.enforce("again", spec);
    IntStream.range(0, 30)
        .forEach(i -> cluster.must("POST", configMaps("again"), configMap("trigger-" + i, "")));
    cluster.await("the targets", () -> cluster.get(targets).path("items").size() == 30);

    cluster.must("DELETE", CLUSTER_POLICIES + "/again", "");
    cluster.must("POST", CLUSTER_POLICIES, TestCluster.clusterPolicy("again", spec));
    awaitResync();
    cluster.await("any deletions to end", () -> cluster.state("retirement").isEmpty());
    int left = cluster.get(targets).path("items").size();
    assertThat(left).isIn(0, 30);

    // Now it comes back in the middle of the deletions.
    cluster.must("DELETE", CLUSTER_POLICIES + "/again", "");
    cluster.await("the first to go", () -> cluster.get(targets).path("items").size() < 30);
    cluster.must("POST", CLUSTER_POLICIES, TestCluster.clusterPolicy("again", spec));
    cluster.await("the rest to go", () -> cluster.get(targets).path("items").isEmpty());
  }

  @Test
  void policiesOnSecretsLeaveNoneOfTheirDataInTheControllersState() {
    cluster.plane.kubectl(
        "create", "clusterrole", "secrets", "--verb=get,list,watch", "--resource=secrets");
    cluster.plane.kubectl(
        "create",
        "clusterrolebinding",
        "secrets",
        "--clusterrole=secrets",
        "--serviceaccount=pratique:pratique");
    cluster.enforce(
        "secrets",
        """
        background: false
        rules:
          - name: audit
            match: {any: [{resources: {kinds: [Secret], namespaces: [vault]}}]}
            validate: {failureAction: Audit, message: "{{ request.object.data.password }} is weak", deny: {}}
          - name: note
            match: {any: [{resources: {kinds: [Secret], namespaces: [vault]}}]}
            generate: {apiVersion: v1, kind: ConfigMap, namespace: vault, name: note, synchronize: true, data: {data: {by: "{{ request.userInfo.username }}"}}}
        """);
    String password = "aHVudGVyMi1odW50ZXIy";

    JsonNode secret =
        cluster.must(
            "POST",
            "/api/v1/namespaces/vault/secrets",
            "{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {password: "
                + password
                + "}}");
    cluster.await("the note", () -> cluster.has(configMaps("vault") + "/note"));
    cluster.await(
        "the report",
        () -> cluster.get(TestCluster.reportOn(secret)).at("/summary/fail").asInt() == 1);
    cluster.await(
        "the Event",
        () -> cluster.get("/api/v1/namespaces/vault/events").toString().contains("secrets/audit"));

    assertThat(cluster.state("generation")).singleElement().asString().contains("login");
    assertThat(
            List.of(
                cluster.state(""),
                cluster.get(TestCluster.reports("vault")),
                cluster.get("/api/v1/events")))
        .asString()
        .doesNotContain(password);
    removePolicies();
    cluster.plane.kubectl("delete", "clusterrolebinding", "secrets");
  }
}
