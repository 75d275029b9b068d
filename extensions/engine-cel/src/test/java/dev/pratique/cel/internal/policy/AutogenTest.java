package dev.pratique.cel.internal.policy;

import static dev.pratique.cel.internal.policy.Policies.DEPLOYMENT;
import static dev.pratique.cel.internal.policy.Policies.decide;
import static dev.pratique.cel.internal.policy.Policies.document;
import static dev.pratique.cel.internal.policy.Policies.results;
import static dev.pratique.cel.internal.policy.Policies.rule;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AutogenTest {
  private static final String ANY = "apiGroups: [''], apiVersions: [v1], operations: ['*']";

  private static String validating(String constraints, String expression) {
    return document(
        "ValidatingPolicy",
        "matchConstraints: {"
            + constraints.replace("ANY", ANY)
            + "}\nvalidations:\n- message: m\n  expression: >-\n    "
            + expression);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      true  | resourceRules: [{ANY, resources: [pods]}], namespaceSelector: {matchLabels: {stage: prod}}
      false | resourceRules: [{ANY, resources: [pods]}], namespaceSelector: {matchLabels: {stage: test}}
      true  | resourceRules: [{ANY, resources: [pods]}], objectSelector: {matchLabels: {tier: pod}}
      false | resourceRules: [{ANY, resources: [pods]}], objectSelector: {matchLabels: {tier: own}}
      true  | resourceRules: [{ANY, resources: [pods, pods/ephemeralcontainers]}]
      true  | resourceRules: [{ANY, resources: [pods]}, {ANY, resources: [pods/resize]}]
      true  | resourceRules: [{ANY, resources: [pods, services]}]
      true  | resourceRules: [{ANY, resources: [pods]}], excludeResourceRules: [{ANY, resources: [pods/resize]}]
      false | resourceRules: [{ANY, resources: [pods]}], excludeResourceRules: [{ANY, resources: [pods], resourceNames: [db]}]
      false | resourceRules: [{ANY, resources: [pods], resourceNames: [web]}]
      false | resourceRules: [{ANY, resources: [pods/ephemeralcontainers]}]
      false | resourceRules: [{ANY, resources: [pods, replicationcontrollers]}]
      """)
  void reachesControllersWhereverTheConstraintsCanBeSaidOfATemplate(
      boolean reaches, String constraints) {
    assertThat(results(validating(constraints, "size(object.spec.containers) > 1"), DEPLOYMENT))
        .isEqualTo(reaches ? List.of("FAIL m") : List.of());
  }

  @Test
  void leavesAPolicyThatTellsKindsApart() {
    String policy =
        validating(
            "resourceRules: [{ANY, resources: [pods, configmaps]}]",
            "object.kind == 'Pod' ? has(object.spec) : size(object.data) > 0");
    assertThat(results(policy, DEPLOYMENT)).isEmpty();
  }

  @Test
  void anotherKindOfTheSamePolicyIsNotTakenForAController() {
    String policy =
        validating(
            "resourceRules: [{ANY, resources: [pods]}, " + rule("x.io", "jobs2") + "]",
            "object.metadata.name == 'w'");
    assertThat(results(policy, "{apiVersion: x.io/v1, kind: Job, metadata: {name: w}}")).isEmpty();
    assertThat(
            results(
                policy.replace("jobs2", "widgets"),
                "{apiVersion: x.io/v1, kind: Widget, metadata: {name: w}}"))
        .containsExactly("PASS success");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'spec': 1}].all(object, object.spec == 1) && size(object.spec.containers) == 1",
        "cel.bind(object, {'metadata': {'a': 1}}, object.metadata.a == 1)",
        "[{'object': {'spec': 1}}].all(request, request.object.spec == 1)",
        "[object.spec].all(object, size(object.containers) == 1)",
        "object.metadata.?namespace.orValue('') == 'shop' && object.metadata['namespace'] == 'shop'",
        "object.metadata.?labels.tier.orValue('') == 'pod'",
        "'\uD83D\uDE00' != '' && object .spec.containers[0].name == 'app'"
      })
  void rewritesOnlyWhatReadsThePod(String expression) {
    assertThat(
            results(
                validating("resourceRules: [{ANY, resources: [pods]}]", expression), DEPLOYMENT))
        .containsExactly("PASS success");
  }

  @Test
  void aMutationGoesBeyondKyvernosControllersOnlyIfTheyAreListed() {
    String policy =
        document(
            "MutatingPolicy",
            """
        matchConstraints: {resourceRules: [%s], objectSelector: {matchLabels: {tier: pod}}}
        mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: {'hostname': 'h'}}"}}]
        #more
        """
                .formatted(rule("", "pods")));
    assertThat(decide(policy, DEPLOYMENT).patch()).isEmpty();
    assertThat(
            decide(
                    policy.replace(
                        "#more", "autogen: {podControllers: {controllers: [deployments]}}"),
                    DEPLOYMENT)
                .patchedResource()
                .at("/spec/template/spec/hostname")
                .asText())
        .isEqualTo("h");
  }
}
