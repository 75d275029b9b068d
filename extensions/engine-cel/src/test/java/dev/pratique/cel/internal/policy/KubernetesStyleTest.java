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

import dev.pratique.Decision;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.User;
import dev.pratique.spi.Lookup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kubernetes' admission policies, and CEL in a ClusterPolicy, which is modelled on them. */
class KubernetesStyleTest {
  private static final String VALIDATING = "ValidatingAdmissionPolicy";
  private static final String LIMIT =
      "{expression: size(object.spec.containers) <= int(params.data.most), messageExpression: \"'over ' + params.data.most\"}";
  private static final String LIMITED =
      forPods(
          VALIDATING, "paramKind: {apiVersion: v1, kind: ConfigMap}\nvalidations: [" + LIMIT + "]");

  private static String binding(String kind, String name, String fields) {
    return document(kind + "Binding", "{policyName: p, " + fields + "}")
        .replace("{name: p}", "{name: " + name + "}");
  }

  private static String clusterPolicy(String specFields, String ruleFields) {
    return """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: p}
        spec: {%s rules: [{name: r, match: {any: [{resources: {kinds: [Pod]}}]}, %s}]}
        """
        .formatted(specFields, ruleFields);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      paramRef: {name: five} | PASS
      paramRef: {name: one} | FAIL over 1
      paramRef: {name: far, namespace: bank} | PASS
      paramRef: {selector: {matchLabels: {use: limit}}} | FAIL over 1
      paramRef: {name: gone, parameterNotFoundAction: Allow} | PASS
      paramRef: {name: gone, parameterNotFoundAction: Deny} | ERROR failed to configure binding: no params found for policy binding with `Deny` parameterNotFoundAction
      """)
  void aBindingSelectsTheParameters(String fields, String result) {
    assertThat(results(LIMITED + binding(VALIDATING, "b", fields), POD)).containsExactly(result);
  }

  @Test
  void everyBindingThatCoversTheRequestHasItsSay() {
    String warns = binding(VALIDATING, "soft", "paramRef: {name: one}, validationActions: [Warn]");
    String denies =
        binding(
            VALIDATING,
            "hard",
            "paramRef: {name: one}, validationActions: [Deny], matchResources: {objectSelector: {matchLabels: {tier: front}}}");
    assertThat(decide(LIMITED + denies + warns, POD).denialMessage())
        .contains("ValidatingAdmissionPolicy 'p' with binding 'hard' denied request: over 1");
    assertThat(decide(LIMITED + denies + warns, POD.replace("front", "back")).warnings())
        .containsExactly(
            "Validation failed for ValidatingAdmissionPolicy 'p' with binding 'soft': over 1");
  }

  @Test
  void aPolicyThatReadsItemsGetsItsParametersAsOneList() {
    String policy =
        forPods(
            VALIDATING,
            "paramKind: {apiVersion: v1, kind: ConfigMap}\nvalidations: [{expression: size(params.items) == 2}]");
    assertThat(results(policy + binding(VALIDATING, "b", "paramRef: {selector: {}}"), POD))
        .containsExactly("PASS");
  }

  @Test
  void aPolicyWithNoBindingRunsWithoutAutogen() {
    String policy = forPods(VALIDATING, "validations: [{expression: 1 > 2}]");
    assertThat(results(policy, POD)).containsExactly("FAIL failed expression: 1 > 2");
    assertThat(results(policy, DEPLOYMENT)).isEmpty();
  }

  @Test
  void anIgnoredErrorAdmitsButHidesNoFailure() {
    String fields =
        "failurePolicy: Ignore\nvalidations: [{expression: object.zz}, {expression: '%s'}]";
    assertThat(decide(forPods(VALIDATING, fields.formatted(true)), POD).allowed()).isTrue();
    assertThat(decide(forPods(VALIDATING, fields.formatted(false)), POD).allowed()).isFalse();
  }

  @Test
  void theAuthorizerAsksTheHost() {
    PolicySet policies =
        compile(
            PolicyEngine.builder()
                .authorizer(
                    (spec, deadline) ->
                        Lookup.found(
                            yaml("{allowed: " + spec.path("user").asText().equals("ann") + "}"))),
            forPods(
                VALIDATING,
                "validations: [{expression: authorizer.requestResource.check('delete').allowed()}]"));
    assertThat(policies.evaluate(Request.create(POD).withUser(User.named("ann"))).allowed())
        .isTrue();
    assertThat(policies.evaluate(Request.create(POD).withUser(User.named("bob"))).allowed())
        .isFalse();
  }

  @Test
  void mutationsOfSeveralBindingsAddUp() {
    String kind = "MutatingAdmissionPolicy";
    String policy =
        forPods(
            kind,
            """
            paramKind: {apiVersion: v1, kind: ConfigMap}
            mutations:
            - patchType: ApplyConfiguration
              applyConfiguration: {expression: "Object{metadata: {'labels': {params.metadata.name: params.data.most}}}"}
            """);
    Decision decision =
        decide(
            policy
                + binding(kind, "a", "paramRef: {selector: {}}")
                + binding(kind, "b", "paramRef: {name: far, namespace: bank}"),
            POD);
    assertThat(decision.patchedResource().at("/metadata/labels"))
        .isEqualTo(yaml("{tier: front, one: '1', five: '5', far: '9'}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      validate: {cel: {expressions: [{expression: 'true'}]}} | PASS Validation rule 'r' passed.
      validate: {message: common, cel: {expressions: [{expression: 'false'}]}} | FAIL common
      validate: {cel: {expressions: [{expression: 'false', message: fixed, messageExpression: object.zz}]}} | FAIL fixed
      validate: {cel: {variables: [{name: v, expression: object.zz}], expressions: [{expression: variables.v}]}} | FAIL expression 'variables.v' resulted in error: composited variable "v" fails to evaluate: no such key: zz
      celPreconditions: [{name: c, expression: 'false'}], validate: {cel: {expressions: [{expression: 'false'}]}} | SKIP cel preconditions not met
      validate: {cel: {paramKind: {apiVersion: v1, kind: ConfigMap}, paramRef: {name: one}, expressions: [LIMIT]}} | FAIL over 1
      """)
  void aClusterPolicyValidatesWithCel(String fields, String result) {
    assertThat(results(clusterPolicy("", fields.replace("LIMIT", LIMIT)), POD))
        .containsExactly(result);
  }

  @Test
  void matchConditionsGuardAClusterPolicysRules() {
    String policy =
        clusterPolicy(
            "webhookConfiguration: {matchConditions: [{name: c, expression: object.metadata.name == 'web'}]},",
            "validate: {message: m, deny: {}}");
    assertThat(results(policy, POD)).containsExactly("FAIL m");
    assertThat(results(policy, POD.replace("web", "db"))).isEmpty();
  }

  @Test
  void mutatingPoliciesAndBindingsAreServedInV1() {
    String kind = "MutatingAdmissionPolicy";
    String policy =
        forPods(
                kind,
                "mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: \"Object{spec: {'hostname': 'h'}}\"}}]")
            + binding(kind, "b", "matchResources: {}");
    assertThat(
            decide(policy.replace("v1beta1", "v1"), POD)
                .patchedResource()
                .at("/spec/hostname")
                .asText())
        .isEqualTo("h");
  }
}
