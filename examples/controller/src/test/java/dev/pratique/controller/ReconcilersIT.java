package dev.pratique.controller;

import static dev.pratique.controller.Specs.defaultDenyIn;
import static dev.pratique.controller.TestCluster.configMap;
import static dev.pratique.controller.TestCluster.configMaps;
import static dev.pratique.controller.TestCluster.namespaceYaml;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The background work of one controller under the shipped RBAC. */
@ExtendWith(SharedPlane.class)
class ReconcilersIT {
  private static final String NAMESPACES = "/api/v1/namespaces";
  private static TestCluster cluster;
  private static Replica replica;

  @BeforeAll
  static void start(TestCluster shared) {
    cluster = shared;
    replica = cluster.replica().start().awaitReady();
  }

  @AfterEach
  void removePolicies() {
    Stream.of(
            "kyverno.io/v1/clusterpolicies",
            "policies.kyverno.io/v1/mutatingpolicies",
            "policies.kyverno.io/v1/generatingpolicies")
        .forEach(kind -> cluster.must("DELETE", "/apis/" + kind, ""));
    cluster.await(
        "the webhooks to go", () -> cluster.webhooks("validating").path("webhooks").size() == 1);
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      assertThat(cluster.logs()).doesNotContain("forbidden", "SEVERE");
    }
  }

  @Test
  void aNamespaceGetsItsNetworkPolicyWhichIsKeptAsGenerated() {
    String generated = defaultDenyIn("tenant");
    cluster.enforce("isolate", Specs.defaultDeny("isolate"));

    cluster.namespace("tenant", "isolate: 'yes'");
    cluster.await("the NetworkPolicy", () -> cluster.has(generated));

    cluster.must("DELETE", generated, "");
    cluster.await("it to come back", () -> cluster.has(generated));
    assertThat(cluster.get(generated).at("/metadata/labels/creator").asText()).isEqualTo("admin");

    cluster.must("PATCH", generated, "spec: {ingress: [{}]}");
    cluster.await(
        "the edit to be undone", () -> !cluster.get(generated).path("spec").has("ingress"));

    cluster.enforce("isolate", Specs.defaultDeny("isolate").replace("Ingress, Egress", "Ingress"));
    cluster.await("the new data", () -> cluster.get(generated).at("/spec/policyTypes").size() == 1);

    cluster.must("PATCH", NAMESPACES + "/tenant", "metadata: {labels: {isolate: 'no'}}");
    cluster.await("it to go with the match", () -> !cluster.has(generated));

    cluster.must("PATCH", NAMESPACES + "/tenant", "metadata: {labels: {isolate: 'yes'}}");
    cluster.await("it to come with the match", () -> cluster.has(generated));

    cluster.plane.kubectl("delete", "clusterpolicy", "isolate");
    cluster.await("it to go with the policy", () -> !cluster.has(generated));
  }

  @Test
  void clonesFollowTheirSourceIntoExistingNamespaces() {
    String source = configMaps("origin") + "/shared";
    String clone = configMaps("existing") + "/shared";
    cluster.namespace("origin", "");
    cluster.namespace("existing", "clones: 'yes'");
    cluster.must("POST", configMaps("origin"), configMap("shared", ""));
    cluster.enforce(
        "clone",
        """
        rules:
          - name: shared
            match: {any: [{resources: {kinds: [Namespace], selector: {matchLabels: {clones: "yes"}}}}]}
            generate:
              generateExisting: true
              synchronize: true
              apiVersion: v1
              kind: ConfigMap
              name: shared
              namespace: "{{ request.object.metadata.name }}"
              clone: {namespace: origin, name: shared}
          - name: listed
            match: {any: [{resources: {kinds: [Namespace], selector: {matchLabels: {clones: "yes"}}}}]}
            generate:
              generateExisting: true
              synchronize: true
              namespace: "{{ request.object.metadata.name }}"
              cloneList: {namespace: origin, kinds: [v1/ConfigMap], selector: {matchLabels: {copy: "yes"}}}
        """);
    cluster.await("the clone", () -> cluster.has(clone));

    cluster.must("PATCH", source, "data: {key: changed}");
    cluster.await(
        "the change", () -> cluster.get(clone).at("/data/key").asText().equals("changed"));

    cluster.must("DELETE", source, "");
    cluster.await("the clone to go", () -> !cluster.has(clone));

    cluster.must("POST", configMaps("origin"), configMap("shared", ""));
    cluster.must("POST", configMaps("origin"), configMap("later", "copy: 'yes'"));
    cluster.await(
        "the clones", () -> cluster.has(clone) && cluster.has(configMaps("existing") + "/later"));

    cluster.plane.kubectl("delete", "clusterpolicy", "clone");
    Replica.pause(2000);
    assertThat(cluster.has(clone)).isTrue();
  }

  @Test
  void nothingHappensForADryRunOrARequestThatAnotherWebhookDenies() {
    cluster.namespace("desk", "");
    cluster.enforce(
        "note",
        """
        background: false
        rules:
          - name: note
            match: {any: [{resources: {kinds: [Namespace], selector: {matchLabels: {noted: "yes"}}}}]}
            generate: {apiVersion: v1, kind: ConfigMap, namespace: desk, name: "{{ request.object.metadata.name }}", data: {data: {a: b}}}
        """);
    // A policy that ignores failures is served by another webhook, which the first knows nothing
    // of.
    cluster.enforce(
        "veto",
        """
        webhookConfiguration: {failurePolicy: Ignore}
        rules:
          - name: veto
            match: {any: [{resources: {kinds: [Namespace], selector: {matchLabels: {veto: "yes"}}}}]}
            validate: {failureAction: Enforce, deny: {}}
        """);
    cluster.namespace("unchanged", "");

    cluster.must("POST", NAMESPACES + "?dryRun=All", namespaceYaml("rehearsed", "noted: 'yes'"));
    assertThat(
            cluster
                .send("POST", NAMESPACES, namespaceYaml("vetoed", "noted: 'yes', veto: 'yes'"))
                .succeeded())
        .isFalse();
    assertThat(
            cluster
                .send(
                    "PATCH",
                    NAMESPACES + "/unchanged",
                    "metadata: {labels: {noted: 'yes', veto: 'yes'}}")
                .succeeded())
        .isFalse();
    cluster.namespace("vetoed", "");
    cluster.namespace("stored", "noted: 'yes'");

    cluster.await("the last one's ConfigMap", () -> cluster.has(configMaps("desk") + "/stored"));
    Replica.pause(2000);
    assertThat(cluster.get(configMaps("desk")).path("items")).hasSize(1);
  }

  @Test
  void eachMutationOfAnExistingResourceIsAppliedOnceDespiteConflicts() throws Exception {
    String tally = configMaps("counting") + "/tally";
    cluster.namespace("counting", "");
    cluster.must("POST", configMaps("counting"), configMap("tally", ""));
    cluster.enforce(
        "count",
        """
        rules:
          - name: count
            match: {any: [{resources: {kinds: [ConfigMap], namespaces: [counting], names: ["event-*"], operations: [CREATE, DELETE]}}]}
            mutate:
              targets: [{apiVersion: v1, kind: ConfigMap, namespace: counting, name: tally}]
              patchStrategicMerge: {data: {key: "{{ target.data.key }}+"}}
        """);
    AtomicInteger edits = new AtomicInteger();

    try (Traffic rival = new Traffic()) {
      rival.repeat(
          20,
          () -> cluster.must("PATCH", tally, "data: {other: '" + edits.incrementAndGet() + "'}"));
      for (int i = 0; i < 10; i++) {
        cluster.must("POST", configMaps("counting"), configMap("event-" + i, ""));
      }
      cluster.await("some rivalry", () -> edits.get() > 20);
      rival.assertFlawless();
    }
    cluster.await(
        "ten mutations", () -> cluster.get(tally).at("/data/key").asText().length() >= 11);
    cluster.must("DELETE", configMaps("counting") + "/event-0", "");
    // Long enough for the catching up, which must find nothing to do.
    Replica.pause(6000);
    cluster.await("one more", () -> cluster.get(tally).at("/data/key").asText().length() >= 12);

    assertThat(cluster.get(tally).at("/data/key").asText()).isEqualTo("v" + "+".repeat(11));
    assertThat(cluster.get(tally).at("/data/other").asInt()).isEqualTo(edits.get());
  }

  @Test
  void celPoliciesGenerateAndReachExistingResources() {
    cluster.namespace("cel", "");
    cluster.must("POST", configMaps("cel"), configMap("older", "cel: 'yes'"));
    cluster.plane.apply(
        """
        apiVersion: policies.kyverno.io/v1
        kind: MutatingPolicy
        metadata: {name: stamp}
        spec:
          evaluation: {mutateExisting: {enabled: true}}
          matchConstraints:
            objectSelector: {matchLabels: {cel: "yes"}}
            resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
          mutations:
            - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{data: {'stamp': 'x'}}"}}
        ---
        apiVersion: policies.kyverno.io/v1
        kind: GeneratingPolicy
        metadata: {name: twin}
        spec:
          evaluation: {generateExisting: {enabled: true}, synchronize: {enabled: true}}
          matchConstraints:
            objectSelector: {matchLabels: {cel: "yes"}}
            resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
          generate:
            - expression: >-
                generator.Apply('cel', [{'apiVersion': dyn('v1'), 'kind': dyn('ConfigMap'),
                'metadata': dyn({'name': object.metadata.name + '-twin'})}])
        """);
    String older = configMaps("cel") + "/older";

    cluster.await("the mutation", () -> cluster.get(older).path("data").has("stamp"));
    cluster.await("the twin", () -> cluster.has(older + "-twin"));
    cluster.must("DELETE", older, "");
    cluster.await("the twin to go", () -> !cluster.has(older + "-twin"));
  }

  @Test
  void aResourceCanBeItsOwnTargetAndOurOwnWriteSetsOffNothing() {
    cluster.namespace("itself", "");
    cluster.enforce(
        "itself",
        """
        background: false
        rules:
          - name: mark
            match: {any: [{resources: {kinds: [ConfigMap], namespaces: [itself]}}]}
            mutate:
              targets: [{apiVersion: v1, kind: ConfigMap, namespace: itself, name: "{{ request.object.metadata.name }}"}]
              patchStrategicMerge: {data: {key: "{{ target.data.key }}+"}}
        """);
    Supplier<String> value =
        () -> cluster.get(configMaps("itself") + "/one").at("/data/key").asText();

    cluster.must("POST", configMaps("itself"), configMap("one", ""));

    cluster.await("the mutation", () -> value.get().length() > 1);
    Replica.pause(1500);
    assertThat(value.get()).isEqualTo("v+");
  }

  @Test
  void catchesUpAfterBeingKilled() {
    cluster.enforce(
        "guard", "webhookConfiguration: {failurePolicy: Ignore}\n" + Specs.defaultDeny("guard"));
    cluster.enforce("welcome", Specs.receipt("welcome", "Ignore"));
    cluster.namespace("before", "guard: 'yes', welcome: 'yes'");
    cluster.await(
        "both",
        () ->
            cluster.has(defaultDenyIn("before")) && !Specs.receipts(cluster, "welcome").isEmpty());
    cluster.must("DELETE", configMaps("before"), "");
    // A rule that depends on the user is never caught up with, so only the receipt leaves a mark.
    cluster.await("the receipt to be recorded", () -> rulesRecordedFor("before") >= 1);

    replica.kill();
    cluster.must("DELETE", defaultDenyIn("before"), "");
    cluster.namespace("meanwhile", "welcome: 'yes'");
    // Waiting for it to run out is a part of ResilienceIT.
    cluster.must("DELETE", "/apis/coordination.k8s.io/v1/namespaces/pratique/leases", "");
    replica.start().awaitReady();

    cluster.await("what was deleted", () -> cluster.has(defaultDenyIn("before")));
    cluster.await("what was missed", () -> !Specs.receipts(cluster, "welcome").isEmpty());
    Replica.pause(1000);
    assertThat(cluster.get(defaultDenyIn("before")).at("/metadata/labels/creator").asText())
        .isEqualTo("admin");
    assertThat(Specs.receipts(cluster, "welcome")).containsExactly("meanwhile");
  }

  /** Reads the leader's checkpoint, which lists recent work by when its trigger was created. */
  private static long rulesRecordedFor(String namespace) {
    String created =
        cluster.get(NAMESPACES + "/" + namespace).at("/metadata/creationTimestamp").asText();
    return cluster.state("checkpoint").stream()
        .flatMap(checkpoint -> checkpoint.path("done").properties().stream())
        .filter(work -> work.getValue().asLong() == Instant.parse(created).getEpochSecond())
        .count();
  }
}
