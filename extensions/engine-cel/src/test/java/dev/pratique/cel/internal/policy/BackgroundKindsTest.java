package dev.pratique.cel.internal.policy;

import static dev.pratique.cel.internal.policy.Policies.DEPLOYMENT;
import static dev.pratique.cel.internal.policy.Policies.POD;
import static dev.pratique.cel.internal.policy.Policies.compile;
import static dev.pratique.cel.internal.policy.Policies.decide;
import static dev.pratique.cel.internal.policy.Policies.document;
import static dev.pratique.cel.internal.policy.Policies.forPods;
import static dev.pratique.cel.internal.policy.Policies.results;
import static dev.pratique.cel.internal.policy.Policies.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.BackgroundSettings;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.ResourceChange;
import dev.pratique.internal.extension.change.GeneratedLabels;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BackgroundKindsTest {
  private static Decision generate(String kind, String expression) {
    return decide(
        forPods(
            kind,
            "evaluation: {synchronize: {enabled: true}}\ngenerate:\n- expression: >-\n    "
                + expression),
        POD);
  }

  @Test
  void aGeneratedResourceIsPlacedAndLabelled() {
    ResourceChange change =
        generate(
                "GeneratingPolicy",
                "generator.Apply('bank', [{'apiVersion': 'v1', 'kind': 'Secret', 'metadata': {'name': object.metadata.name}}])")
            .changes()
            .get(0);
    assertThat(GeneratedLabels.removeFrom(change.desired()))
        .isEqualTo(yaml("{apiVersion: v1, kind: Secret, metadata: {name: web, namespace: bank}}"));
    assertThat(change.desired().at("/metadata/labels/generate.kyverno.io~1policy-name").asText())
        .isEqualTo("p");
    assertThat(change.synchronize()).isTrue();
    assertThat(change.outlivesPolicy()).isFalse();
    assertThat(change.cloneSource()).isEmpty();
  }

  @Test
  void aLabelIsMadeTextOrIsAnError() {
    String expression =
        "generator.Apply('bank', [{'apiVersion': 'v1', 'kind': 'Secret', 'metadata': {'name': 's', 'labels': {'n': 1}}}])";
    JsonNode made = generate("GeneratingPolicy", expression).changes().get(0).desired();
    assertThat(made.at("/metadata/labels/n").textValue()).isEqualTo("1");
    assertThat(generate("GeneratingPolicy", expression.replace(": 1}", ": [1]}")).results())
        .singleElement()
        .asString()
        .contains("the label `n` of the resource to generate is a list or map");
  }

  @Test
  void aCloneLosesWhatBelongsToItsSource() {
    List<ResourceChange> changes =
        generate(
                "GeneratingPolicy",
                "generator.Apply('bank', [resource.List('v1', 'configmaps', 'shop')])")
            .changes();
    assertThat(changes).hasSize(2).allMatch(change -> change.cloneSource().isPresent());
    assertThat(changes)
        .extracting(change -> GeneratedLabels.removeFrom(change.desired()).get("metadata"))
        .contains(yaml("{name: one, namespace: bank, labels: {use: limit}}"));
  }

  @Test
  void anErrorGeneratesNothing() {
    Decision decision =
        generate(
            "GeneratingPolicy",
            "generator.Apply('bank', [resource.Get('v1', 'configmaps', 'shop', 'one'), {'kind': 'Secret'}])");
    assertThat(results(decision))
        .containsExactly(
            "ERROR failed to evaluate policy: failed to generate resources: each needs `apiVersion`, `kind` and `metadata.name`");
    assertThat(decision.changes()).isEmpty();
    assertThat(decision.allowed()).isTrue();
  }

  @Test
  void aNamespacedPolicyGeneratesOnlyAtHome() {
    String kind = "NamespacedGeneratingPolicy";
    String resource = "[{'apiVersion': 'v1', 'kind': '%s', 'metadata': {'name': 'x'}}]";
    assertThat(
            generate(kind, "generator.Apply(" + resource.formatted("Secret") + ")")
                .changes()
                .get(0)
                .desired()
                .at("/metadata/namespace")
                .asText())
        .isEqualTo("shop");
    assertThatThrownBy(
            () -> generate(kind, "generator.apply('shop', " + resource.formatted("Secret") + ")"))
        .hasMessageContaining("found no matching overload for 'generator.apply'");
    assertThat(results(generate(kind, "generator.Apply(" + resource.formatted("Node") + ")")))
        .containsExactly("ERROR a policy in namespace shop cannot generate a Node outside it");
  }

  @Test
  void aDeletingPolicyPassesForWhatIsDue() {
    PolicySet policies =
        compile(
            forPods(
                "DeletingPolicy",
                "schedule: '0 3 * * *'\nconditions: [{name: c, expression: object.metadata.name == 'web'}]"));
    EvaluationOptions cleanup = EvaluationOptions.defaults().withPhases(Phase.CLEANUP);
    assertThat(results(policies.evaluate(Request.create(POD), cleanup)))
        .containsExactly("PASS resource matched");
    assertThat(results(policies.evaluate(Request.create(POD.replace("web", "db")), cleanup)))
        .containsExactly("FAIL resource did not match");
    assertThat(policies.evaluate(Request.create(DEPLOYMENT), cleanup).results()).isEmpty();
    assertThat(policies.policies().get(0).nextRun(Instant.EPOCH))
        .contains(Instant.parse("1970-01-01T03:00:00Z"));
  }

  @Test
  void aDeletingPolicyThatNamesNoResourcesDeletesNone() {
    PolicySet policies = compile(document("DeletingPolicy", "schedule: '0 3 * * *'"));
    EvaluationOptions cleanup = EvaluationOptions.defaults().withPhases(Phase.CLEANUP);
    assertThat(policies.evaluate(Request.create(POD), cleanup).results()).isEmpty();
    assertThat(results(policies.evaluate(Request.payload("{a: 1}"), cleanup)))
        .containsExactly("PASS resource matched");
  }

  @Test
  void aMissedConditionHasNoResultAndABrokenOneIsAnError() {
    String policy =
        forPods(
            "GeneratingPolicy",
            "matchConditions: [{name: c, expression: 'false'}]\ngenerate: [{expression: 'true'}]");
    assertThat(results(policy, POD)).isEmpty();
    assertThat(results(policy.replace("'false'", "object.zz"), POD))
        .containsExactly("ERROR failed to evaluate policy: no such key: zz");
  }

  @Test
  void auditAnnotationsBecomeProperties() {
    String policy =
        forPods(
            "GeneratingPolicy",
            "auditAnnotations: [{key: for, valueExpression: object.metadata.name}]\ngenerate: [{expression: 'true'}]");
    assertThat(decide(policy, POD).results().get(0).properties()).isEqualTo(Map.of("for", "web"));
  }

  @Test
  void aCustomResourceWithItemsIsGeneratedWhole() {
    assertThat(
            generate(
                    "GeneratingPolicy",
                    "generator.apply('bank', [{'apiVersion': 'x.io/v1', 'kind': 'AllowList', 'metadata': {'name': 'a'}, 'items': ['b']}])")
                .changes())
        .extracting(change -> change.desired().path("kind").asText())
        .containsExactly("AllowList");
  }

  @Test
  void theRuleTellsAControllerHowToWrite() {
    String policy = forPods("GeneratingPolicy", "generate: [{expression: 'true'}]\n#more");
    BackgroundSettings plain = compile(policy).policies().get(0).rules().get(0).background();
    assertThat(
            List.of(
                plain.skipsOwnRequests(),
                plain.usesServerSideApply(),
                plain.appliesToExisting(),
                plain.orphansTargets(),
                plain.readsOldObject()))
        .containsExactly(true, false, false, false, false);
    BackgroundSettings stated =
        compile(
                policy.replace(
                    "#more",
                    "useServerSideApply: true\n  variables: [{name: r, expression: request}]\n  evaluation: {skipBackgroundRequests: false, generateExisting: {enabled: true}, orphanDownstreamOnPolicyDelete: {enabled: true}}"))
            .policies()
            .get(0)
            .rules()
            .get(0)
            .background();
    assertThat(
            List.of(
                stated.skipsOwnRequests(),
                stated.usesServerSideApply(),
                stated.appliesToExisting(),
                stated.orphansTargets(),
                stated.readsOldObject()))
        .containsExactly(false, true, true, true, true);
  }
}
