package dev.pratique.cel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Compilation;
import dev.pratique.EvaluationOptions;
import dev.pratique.Explanation;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.Rule;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scopes, a Namespace's own name, and what the author is told about a match. */
class MatchEdgesTest {
  private static final String NODE = "{apiVersion: v1, kind: Node, metadata: {name: a}}";
  private static final String POD =
      "{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: shop, labels: {app: web}}}";

  private static Compilation compile(String rule, String selector, String more) {
    return PolicyEngine.create()
        .compile(
            Manifests.text(
                """
                apiVersion: policies.kyverno.io/v1
                kind: ValidatingPolicy
                metadata: {name: p}
                spec:
                  matchConstraints:
                    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], %s}]
                    %s
                  validations: [{expression: 'true'}]
                  %s
                """
                    .formatted(rule, selector, more)));
  }

  private static boolean matches(String rule, String selector, Request request) {
    return !compile(rule, selector, "").orElseThrow().evaluate(request).results().isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Cluster, true", "Namespaced, false"})
  void aNodeIsOfTheClustersScopeInAManifestAndInAReview(String scope, boolean expected) {
    String review =
        "{request: {uid: u, operation: CREATE, kind: {group: '', version: v1, kind: Node}, resource: {group: '', version: v1, resource: nodes}, object: %s}}";
    String rule = "resources: [nodes], scope: " + scope;

    assertThat(matches(rule, "", Request.create(NODE))).isEqualTo(expected);
    assertThat(matches(rule, "", Request.fromReview(review.formatted(NODE)))).isEqualTo(expected);
  }

  @Test
  void aNamespaceHasItsNameAsALabelThoughItsManifestLacksIt() {
    String selector = "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}";
    Request namespace = Request.create("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}");

    assertThat(matches("resources: [namespaces]", selector, namespace)).isTrue();
    assertThat(
            matches(
                "resources: [pods]", selector, Request.create(POD).withNamespaceLabels(Map.of())))
        .isTrue();
  }

  private static List<String> explanation(String resource) {
    return compile("resources: [pods]", "objectSelector: {matchLabels: {app: db}}", "")
        .orElseThrow()
        .evaluate(Request.create(resource), EvaluationOptions.defaults().withExplanation())
        .explanation()
        .orElseThrow()
        .steps()
        .stream()
        .map(Explanation.Step::text)
        .toList();
  }

  @Test
  void theExplanationNamesWhatLeftAResourceOut() {
    assertThat(explanation(NODE)).anyMatch(step -> step.startsWith("no entry of resourceRules"));
    assertThat(explanation(POD))
        .anyMatch(step -> step.matches("objectSelector: .* does not select .*"));
  }

  @Test
  void theWrittenTriggersLeaveOutTheControllers() {
    Rule rule = compile("resources: [pods]", "", "").orElseThrow().policies().get(0).rules().get(0);

    assertThat(rule.writtenTriggers()).extracting(Rule.Trigger::resource).containsOnly("pods");
  }

  @ParameterizedTest
  @CsvSource({
    "pods, deployments, ",
    "secrets, deployments, autogen does not apply to this policy",
    "pods, replicationcontrollers, `replicationcontrollers` is not a controller that autogen knows"
  })
  void aListedControllerThatIsLeftOutGetsAWarning(String resource, String listed, String warning) {
    String autogen = "autogen: {podControllers: {controllers: [" + listed + "]}}";

    assertThat(
            compile("resources: [" + resource + "]", "", autogen).diagnostics().stream()
                .map(it -> it.message()))
        .containsExactlyElementsOf(warning == null ? List.of() : List.of(warning));
  }
}
