package dev.pratique.internal.classic.generate;

import static dev.pratique.Fixtures.compile;
import static dev.pratique.Fixtures.diagnostics;
import static dev.pratique.Fixtures.pod;
import static dev.pratique.Fixtures.policy;
import static dev.pratique.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Fixtures;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.ResourceChange;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.source.InMemoryCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

class GenerateRuleTest {
  private static final String STORED =
      """
      apiVersion: v1
      kind: Secret
      metadata:
        name: pull
        namespace: vault
        uid: u2
        resourceVersion: '7'
        creationTimestamp: '2024-01-01T00:00:00Z'
        managedFields: [{manager: kubectl}]
        ownerReferences: [{name: owner}]
        labels: {share: 'yes', generate.kyverno.io/clone-source: ''}
      data: {k: dg==}
      ---
      {apiVersion: v1, kind: Secret, metadata: {name: private, namespace: vault}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: ca, namespace: vault, labels: {share: 'yes'}}}
      """;
  private static final String DATA =
      "generate: {apiVersion: v1, kind: ConfigMap, name: c, namespace: shop, data: %s}";
  private static final String CLONE =
      "generate: {apiVersion: v1, kind: Secret, name: %s, namespace: %s, clone: {namespace: vault,"
          + " name: %s}, synchronize: true}";

  private final PolicyEngine engine =
      PolicyEngine.builder().sources(InMemoryCluster.of(Manifests.text("stored", STORED))).build();

  @Test
  void makesAResourceFromDataWithKyvernosLabels() {
    String rule =
        """
        generate:
          apiVersion: v1
          kind: ConfigMap
          name: settings
          namespace: '{{request.object.metadata.name}}'
          data:
            metadata: {name: other, labels: {size: 'x{{length(request.object.metadata.name)}}'}}
            data:
              text: Disk \\{{ device }} in {{request.object.metadata.name}} on \\$(HOST)
        """;
    JsonNode trigger = yaml("{apiVersion: v1, kind: Namespace, metadata: {name: shop, uid: u1}}");
    RuleResult result = run(policy("Namespace", rule), trigger);
    assertThat(result.status()).isEqualTo(Status.PASS);
    assertThat(result.changes().get(0).desired())
        .isEqualTo(
            yaml(
                """
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  name: settings
                  namespace: shop
                  labels:
                    size: x4
                    app.kubernetes.io/managed-by: kyverno
                    generate.kyverno.io/policy-name: p
                    generate.kyverno.io/policy-namespace: ''
                    generate.kyverno.io/rule-name: r
                    generate.kyverno.io/trigger-group: ''
                    generate.kyverno.io/trigger-version: v1
                    generate.kyverno.io/trigger-kind: Namespace
                    generate.kyverno.io/trigger-namespace: ''
                    generate.kyverno.io/trigger-uid: u1
                data:
                  text: Disk {{ device }} in shop on $(HOST)
                """));
  }

  @Test
  void aLabelThatIsANumberOrBooleanBecomesText() {
    String data =
        "{metadata: {labels: {a: b, size: '{{length(request.namespace)}}', half: '{{divide(`6`, `2`)}}', small: true}}}";
    assertThat(
            GeneratedLabels.removeFrom(change(DATA.formatted(data)).desired())
                .at("/metadata/labels"))
        .isEqualTo(Fixtures.yaml("{a: b, size: '4', half: '3', small: 'true'}"));
  }

  @Test
  void aLabelThatHasNoTextIsAnError() {
    for (String labels :
        List.of("{a: '{{ request.object.metadata }}'}", "'{{ request.namespace }}'")) {
      RuleResult result = run(DATA.formatted("{metadata: {labels: " + labels + "}}"));
      assertThat(result.status()).isEqualTo(Status.ERROR);
      assertThat(result.message()).contains("label", "of the resource to generate");
    }
  }

  @Test
  void warnsOfALabelThatIsWrittenAsNoText() {
    String data = "{metadata: {labels: {a: '1', b: null, size: 1}}}";
    assertThat(diagnostics(policy("Pod", DATA.formatted(data))))
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.isError()).isFalse();
              assertThat(problem.message()).startsWith("the label `size` is no text");
            });
  }

  @Test
  void onlySynchronizedDataGoesWithItsPolicy() {
    ResourceChange plain = change(DATA.formatted("{}"));
    ResourceChange synced = change(DATA.formatted("{}, synchronize: true"));
    ResourceChange orphan =
        change(DATA.formatted("{}, synchronize: true, orphanDownstreamOnPolicyDelete: true"));
    ResourceChange clone = change(CLONE.formatted("copy", "shop", "pull"));
    List<ResourceChange> all = List.of(plain, synced, orphan, clone);
    assertThat(all)
        .extracting(ResourceChange::synchronize)
        .containsExactly(false, true, true, true);
    assertThat(all)
        .extracting(ResourceChange::outlivesPolicy)
        .containsExactly(true, false, true, true);
  }

  @Test
  void aCloneDropsWhatTheServerSetAndNamesItsSource() {
    ResourceChange clone = change(CLONE.formatted("copy", "shop", "pull"));
    JsonNode metadata = clone.desired().get("metadata");
    assertThat(metadata.fieldNames()).toIterable().containsExactly("name", "namespace", "labels");
    assertThat(clone.desired().get("data")).isEqualTo(yaml("k: dg=="));
    assertThat(metadata.get("labels").path("generate.kyverno.io/source-uid").asText())
        .isEqualTo("u2");
    assertThat(metadata.get("labels").has("generate.kyverno.io/clone-source")).isFalse();
    assertThat(clone.cloneSource().orElseThrow().at("/metadata/uid").asText()).isEqualTo("u2");
  }

  @Test
  void aCloneBesideItsSourceKeepsItsOwnersAndNeverReplacesIt() {
    assertThat(
            change(CLONE.formatted("copy", "vault", "pull"))
                .desired()
                .at("/metadata/ownerReferences"))
        .hasSize(1);
    assertThat(run(CLONE.formatted("pull", "vault", "pull")).changes()).isEmpty();
  }

  @Test
  void clonesAList() {
    String rule =
        """
        generate:
          namespace: '{{request.namespace}}'
          cloneList:
            namespace: vault
            kinds: [v1/Secret, v1/ConfigMap]
            selector: {matchLabels: {share: 'yes'}}
        """;
    assertThat(names(run(rule))).containsExactly("shop/pull", "shop/ca");
  }

  @Test
  void anElementThatFailsLeavesTheOthers() {
    String rule =
        """
        generate:
          foreach:
          - list: request.object.spec.l
            context: [{name: place, variable: {jmesPath: element.place}}]
            preconditions: {all: [{key: '{{elementIndex}}', operator: NotEquals, value: 1}]}
            apiVersion: v1
            kind: ConfigMap
            name: c{{elementIndex}}
            namespace: '{{place}}'
            data: {data: {k: '{{element.k}}'}}
        """;
    RuleResult result =
        run(policy("Pod", rule), pod("l: [{place: a, k: v}, {}, {place: b}, {place: c, k: v}]"));
    assertThat(names(result)).containsExactly("a/c0", "c/c3");
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message()).startsWith("failed to process 2 element: variable substitution");
  }

  @Test
  void whatCannotBeHadIsAnError() {
    RuleResult noSource = run(CLONE.formatted("copy", "shop", "zz"));
    assertThat(noSource.status()).isEqualTo(Status.ERROR);
    assertThat(noSource.message())
        .isEqualTo("failed to read the resource to clone: secrets \"zz\" not found");
    assertThat(run(DATA.formatted("{data: {k: '{{request.object.zz}}'}}")).status())
        .isEqualTo(Status.ERROR);
  }

  @Test
  void aNamespacedPolicyNeitherWritesNorReadsElsewhere() {
    String entry = "generate: {foreach: [{list: \"['Node']\", apiVersion: v1, name: c, %s}]}";
    for (String rest :
        List.of(
            "kind: '{{element}}', namespace: shop, data: {}",
            "kind: ConfigMap, namespace: shop, data: {kind: Namespace}",
            "kind: Secret, namespace: shop, clone: {name: pull}")) {
      String policy =
          policy("Pod", entry.formatted(rest))
              .replace("ClusterPolicy", "Policy")
              .replace("{name: p}", "{name: p, namespace: shop}");
      RuleResult result = run(policy, pod("{}"));
      assertThat(result.message()).contains("the policy is confined to namespace `shop`");
      assertThat(result.changes()).isEmpty();
    }
  }

  @Test
  void aDeletionCountsOnlyIfTheRuleListsIt() {
    String policy = policy("Pod", DATA.formatted("{data: {k: '{{request.object.kind}}'}}"));
    Request deletion = Request.delete(pod("{}"));
    assertThat(compile(policy).evaluate(deletion).results()).isEmpty();
    String listed = policy.replace("kinds:", "operations: [DELETE], kinds:");
    assertThat(compile(listed).evaluate(deletion).changes().get(0).desired().get("data"))
        .isEqualTo(yaml("k: Pod"));
  }

  private ResourceChange change(String rule) {
    return run(rule).changes().get(0);
  }

  private RuleResult run(String rule) {
    return run(policy("Pod", rule), pod("{}"));
  }

  private RuleResult run(String policy, JsonNode trigger) {
    return compile(engine, policy).evaluate(Request.create(trigger)).results().get(0);
  }

  private static List<String> names(RuleResult result) {
    return result.changes().stream()
        .map(change -> change.desired().get("metadata"))
        .map(metadata -> metadata.get("namespace").asText() + "/" + metadata.get("name").asText())
        .toList();
  }
}
