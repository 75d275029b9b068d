package dev.pratique.internal.classic.mutate;

import static dev.pratique.Fixtures.compile;
import static dev.pratique.Fixtures.pod;
import static dev.pratique.Fixtures.policy;
import static dev.pratique.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Fixtures;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.ResourceChange;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.source.InMemoryCluster;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MutateExistingRuleTest {
  private static final String STORED =
      """
      {apiVersion: v1, kind: ConfigMap, metadata: {name: a1, namespace: shop, labels: {t: x}}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: a2, namespace: shop, uid: u2}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: b1, namespace: store, labels: {t: x}}}
      ---
      {apiVersion: v1, kind: Node, metadata: {name: n1}}
      ---
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: d, namespace: shop}, spec: {replicas: 1}}
      """;
  private static final String LABEL =
      "patchStrategicMerge: {metadata: {labels: {by: '{{request.object.metadata.name}}'}}}";
  private static final String A1 = "{apiVersion: v1, kind: ConfigMap, namespace: shop, name: a1}";

  private final PolicyEngine engine =
      PolicyEngine.builder().sources(InMemoryCluster.of(Manifests.text("stored", STORED))).build();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {apiVersion: v1, kind: ConfigMap}                                         | a1 a2 b1
          {apiVersion: v1, kind: ConfigMap, namespace: '{{request.namespace}}'}     | a1 a2
          {apiVersion: v1, kind: ConfigMap, namespace: 's*', name: '?1'}            | a1 b1
          {apiVersion: v1, kind: ConfigMap, name: b1}                               | b1
          {apiVersion: v1, kind: ConfigMap, uid: u2}                                | a2
          {apiVersion: v1, kind: ConfigMap, selector: {matchLabels: {t: x}}}        | a1 b1
          {apiVersion: v1, kind: Node, name: n1}                                    | n1
          {apiVersion: 'apps/*', kind: Deployment}                                  | d
          """)
  void selectsTargets(String target, String names) {
    assertThat(names(decide(rule(target, LABEL)))).containsExactlyInAnyOrder(names.split(" ", -1));
  }

  @Test
  void returnsTheChangeAndLeavesTheRequestAlone() {
    Decision decision = decide(rule(A1, LABEL));
    assertThat(decision.patch().size()).isZero();
    assertThat(decision.results().get(0).message())
        .isEqualTo("mutated ConfigMap/a1 in namespace shop");
    ResourceChange change = decision.changes().get(0);
    assertThat(change.original().orElseThrow().at("/metadata/labels")).isEqualTo(yaml("t: x"));
    assertThat(change.desired().at("/metadata/labels")).isEqualTo(yaml("{t: x, by: web}"));
    assertThat(change.parent()).isEmpty();
  }

  @Test
  void eachTargetHasItsOwnContextPreconditionsAndResult() {
    String rule =
        """
        mutate:
          targets:
          - apiVersion: v1
            kind: ConfigMap
            namespace: shop
            context: [{name: own, variable: {jmesPath: target.metadata.name}}]
            preconditions: {all: [{key: '{{own}}', operator: Equals, value: a2}]}
          foreach:
          - list: "['k']"
            patchStrategicMerge: {data: {'{{element}}': '{{own}} {{target.metadata.uid}}'}}
        """;
    Decision decision = decide(policy("Pod", rule));
    assertThat(decision.results())
        .extracting(RuleResult::status)
        .containsExactlyInAnyOrder(Status.SKIP, Status.PASS);
    assertThat(decision.changes().get(0).desired().get("data")).isEqualTo(yaml("k: a2 u2"));
  }

  @Test
  void patchesSubresources() {
    ResourceChange status =
        decide(rule("{apiVersion: v1, kind: Node/status}", LABEL)).changes().get(0);
    assertThat(status.subresource()).isEqualTo("status");
    assertThat(status.desired().get("kind").asText()).isEqualTo("Node");

    String target = "{apiVersion: apps/v1, kind: Deployment/scale}";
    ResourceChange scale =
        decide(rule(target, "patchStrategicMerge: {spec: {replicas: 3}}")).changes().get(0);
    assertThat(scale.subresource()).isEqualTo("scale");
    assertThat(scale.desired().get("kind").asText()).isEqualTo("Scale");
    assertThat(scale.desired().get("spec")).isEqualTo(yaml("replicas: 3"));
    assertThat(scale.parent().orElseThrow().get("kind").asText()).isEqualTo("Deployment");
  }

  @Test
  void aMissingTargetIsAnErrorThatSpoilsNoOther() {
    Decision decision = decide(rule(A1.replace("a1", "zz") + ", " + A1, LABEL));
    assertThat(decision.results().get(0).status()).isEqualTo(Status.ERROR);
    assertThat(decision.results().get(0).message()).isEqualTo("configmaps \"zz\" not found");
    assertThat(names(decision)).containsExactly("a1");
  }

  @Test
  void aNamedTargetHasToFitItsSelectorToo() {
    String target = A1.replace("}", ", selector: {matchLabels: {t: %s}}}");
    assertThat(names(decide(rule(target.formatted("x"), LABEL)))).containsExactly("a1");
    assertThat(decide(rule(target.formatted("z"), LABEL)).results()).isEmpty();
  }

  @Test
  void aNameThatAVariableLeftNullDoesNotMeanAny() {
    Decision decision =
        decide(rule(A1.replace("a1", "'{{request.object.spec.zz || `null`}}'"), LABEL));
    assertThat(decision.results().get(0).message()).isEqualTo("`name` of target[0] is no text");
    assertThat(decision.changes()).isEmpty();
  }

  @Test
  void aNamespacedPolicyStaysInItsNamespace() {
    String anywhere = "{apiVersion: v1, kind: ConfigMap}";
    assertThat(names(decide(namespaced(rule(anywhere, LABEL)))))
        .containsExactlyInAnyOrder("a1", "a2");

    Decision node = decide(namespaced(rule("{apiVersion: v1, kind: Node}", LABEL)));
    assertThat(node.changes()).isEmpty();
    assertThat(node.results().get(0).message()).contains("confined to namespace `shop`");

    Decision moving =
        decide(namespaced(rule(anywhere, "patchStrategicMerge: {metadata: {namespace: store}}")));
    assertThat(moving.changes()).isEmpty();
    assertThat(moving.results().get(0).message()).contains("cannot change the apiVersion, kind");
  }

  @Test
  void aDeletionCountsOnlyIfTheRuleListsIt() {
    String policy = rule(A1, LABEL);
    Request deletion = Request.delete(pod("{}"));
    assertThat(compile(engine, policy).evaluate(deletion).results()).isEmpty();
    String listed = policy.replace("kinds:", "operations: [DELETE], kinds:");
    assertThat(names(compile(engine, listed).evaluate(deletion))).containsExactly("a1");
  }

  @Test
  void saysWhichSourceItNeeds() {
    Decision decision = Fixtures.compile(rule(A1, LABEL)).evaluate(Request.create(pod("{}")));
    assertThat(decision.results().get(0).status()).isEqualTo(Status.ERROR);
    assertThat(decision.results().get(0).message()).contains("no `resources` source");
  }

  private static String rule(String targets, String patch) {
    return policy("Pod", "mutate:\n  targets: [" + targets + "]\n  " + patch);
  }

  private static String namespaced(String policy) {
    return policy
        .replace("ClusterPolicy", "Policy")
        .replace("{name: p}", "{name: p, namespace: shop}");
  }

  private Decision decide(String policy) {
    return compile(engine, policy).evaluate(Request.create(pod("{}")));
  }

  private static List<String> names(Decision decision) {
    return decision.changes().stream()
        .map(change -> change.desired().at("/metadata/name").asText())
        .toList();
  }
}
