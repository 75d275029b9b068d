package dev.pratique.cel.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.source.InMemoryCluster;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds translations, and what they assume of the API server, against a real one. */
class NativeTranslationIT {
  private static final String KIND = "ValidatingAdmissionPolicy";
  private static final List<String> SCOPES =
      List.of(
          "match: {any: [{resources: {kinds: ['*'], namespaces: [left]}}]}",
          "match: {any: [{resources: {kinds: ['*'], namespaceSelector: {matchLabels: {side: left}}}}]}",
          "match: {any: [{resources: {kinds: ['*'], namespaceSelector: {matchExpressions: [{key: side, operator: DoesNotExist}]}}}]}",
          "match: {any: [{resources: {kinds: [ConfigMap, ClusterRole]}}]}, exclude: {any: [{resources: {namespaces: [left]}}]}",
          "match: {any: [{resources: {kinds: ['*']}}]}, exclude: {any: [{resources: {kinds: [ConfigMap]}}, {resources: {kinds: [Namespace], operations: [UPDATE]}}]}",
          "match: {any: [{resources: {kinds: [Namespace]}}, {resources: {kinds: [rbac.authorization.k8s.io/v1/ClusterRole], operations: [DELETE]}}]}");
  private static final Map<String, String> RESOURCES =
      Map.of(
          "/api/v1/namespaces/left/configmaps",
              "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: left}}",
          "/api/v1/namespaces/right/configmaps",
              "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: right}}",
          "/api/v1/namespaces",
              "{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {side: left}}}",
          "/apis/rbac.authorization.k8s.io/v1/clusterroles",
              "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %s}}");
  private static final String NAMESPACES =
      """
      {apiVersion: v1, kind: Namespace, metadata: {name: left, labels: {side: left}}}
      ---
      {apiVersion: v1, kind: Namespace, metadata: {name: right}}
      """;

  private final ApiServer server = ApiServer.shared();
  private final PolicyEngine engine =
      PolicyEngine.builder().sources(InMemoryCluster.of(Manifests.text(NAMESPACES))).build();

  @AfterEach
  void deletePolicies() {
    server.deleteAll(KIND);
  }

  /**
   * Stores the translation of a rule that denies whatever it matches under the policy's own name.
   */
  private PolicySet install(String name, String scope) {
    JsonNode policy =
        Cases.yaml(
            """
        {apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: %s}, spec: {background: false, rules: [{name: r, %s,
          celPreconditions: [{name: own, expression: "has(request.name) && request.name == '%s'"}],
          validate: {failureAction: Enforce, cel: {expressions: [{expression: 'false'}]}}}]}}
        """,
            name, scope, name);
    PolicySet set = engine.compile(Manifests.trees(List.of(policy))).orElseThrow();
    assertThat(set.translate(set.policies().get(0)).resources())
        .isNotEmpty()
        .allSatisfy(document -> assertThat(server.store(document)).isEmpty());
    return set;
  }

  private boolean denies(String method, String path, JsonNode body) {
    Optional<String> refusal = ApiServer.refusal(server.send(method, path + "?dryRun=All", body));
    refusal.ifPresent(text -> assertThat(text).contains("failed expression: false"));
    return refusal.isPresent();
  }

  @Test
  void aClusterPolicyCoversTheSameRequests() {
    server.plane().apply(NAMESPACES);
    List<PolicySet> sets =
        IntStream.range(0, SCOPES.size()).mapToObj(i -> install("t" + i, SCOPES.get(i))).toList();
    server.awaitPolicies(KIND);

    Tally tally = new Tally("translated ClusterPolicy");
    for (int i = 0; i < sets.size(); i++) {
      for (Map.Entry<String, String> kind : RESOURCES.entrySet()) {
        JsonNode resource = Cases.yaml(kind.getValue(), "t" + i);
        tally.compare(
            denies("POST", kind.getKey(), resource) ? "denied" : "admitted",
            sets.get(i).evaluate(Request.create(resource)).allowed() ? "admitted" : "denied",
            SCOPES.get(i),
            resource);
      }
    }
    tally.assertAgreement(0, "denied", "admitted");
  }

  @Test
  void aResizeDoesNotGetPastARuleForPods() {
    String pods = ApiServer.PODS;
    JsonNode pod =
        server.send(
            "POST",
            pods,
            Cases.yaml("{metadata: {name: sized}, spec: {containers: [{name: app, image: app}]}}"));
    assertThat(denies("PUT", pods + "/sized/resize", pod)).isFalse();

    install("sized", "match: {any: [{resources: {kinds: [Pod], operations: [UPDATE]}}]}");
    server.awaitPolicies(KIND);

    assertThat(denies("PUT", pods + "/sized/resize", pod)).isTrue();
  }

  private static JsonNode policyWith(String name, String condition) {
    return Cases.document(
        "admissionregistration.k8s.io/v1",
        KIND,
        name,
        Cases.yaml(
            """
        {matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps], resourceNames: [%s]}]},
          matchConditions: [{name: c, expression: "%s"}], validations: [{expression: 'false'}]}
        """,
            name, condition));
  }

  @Test
  void aMatchConditionSeesNoNamespaceHereOrThere() {
    JsonNode policy = policyWith("unseen", "namespaceObject == null");
    JsonNode resource =
        Cases.yaml(
            RESOURCES.get("/api/v1/namespaces/left/configmaps").replace("left", "default"),
            "unseen");
    assertThat(server.store(policy)).isEmpty();
    assertThat(server.store(ApiServer.binding(KIND, "unseen"))).isEmpty();
    server.awaitPolicies(KIND);

    assertThat(denies("POST", "/api/v1/namespaces/default/configmaps", resource)).isTrue();
    assertThat(
            engine
                .compile(Manifests.trees(List.of(policy)))
                .orElseThrow()
                .evaluate(Request.create(resource))
                .denialMessage())
        .get()
        .asString()
        .contains("failed expression: false");
  }

  static Stream<String> beyondTheApiServer() {
    return Stream.of(
        "math.abs(1) == 1",
        "base64.encode(b'a') == ''",
        "regex.replace('a', 'a', 'b') == ''",
        "cel.bind(x, true, x)",
        "has(request.object.spec)",
        "'ab'.reverse() == ''",
        "1" + " - 1".repeat(260) + " == 0");
  }

  @ParameterizedTest
  @MethodSource("beyondTheApiServer")
  void whatTheApiServerRefusesIsAnObstacle(String expression) {
    JsonNode policy = policyWith("refused", expression);
    JsonNode kyvernos =
        Cases.document("policies.kyverno.io/v1", "ValidatingPolicy", "refused", policy.get("spec"));
    PolicySet set = engine.compile(Manifests.trees(List.of(kyvernos))).policies();

    assertThat(server.store(policy)).get().asString().contains("compilation failed");
    assertThat(set.translate(set.policies().get(0)).obstacles()).isNotEmpty();
  }
}
