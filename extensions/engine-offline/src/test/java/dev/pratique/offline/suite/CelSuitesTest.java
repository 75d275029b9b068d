package dev.pratique.offline.suite;

import static dev.pratique.testing.Samples.TEAM;
import static dev.pratique.testing.Samples.pod;
import static dev.pratique.testing.Samples.policy;
import static dev.pratique.testing.Samples.resource;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.offline.compare.PolicyComparison;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CelSuitesTest extends SuiteFolder {
  private static final String PODS =
      "matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}";

  private static String cel(String kind, String spec) {
    String apiVersion =
        kind.contains("Admission") ? "admissionregistration.k8s.io/v1" : "policies.kyverno.io/v1";
    return "{apiVersion: %s, kind: %s, metadata: {name: p}, spec: {%s}}\n---\n"
        .formatted(apiVersion, kind, spec);
  }

  @Test
  void judgesAPayload() {
    file(
        "policy.yaml",
        cel(
            "ValidatingPolicy",
            "evaluation: {mode: JSON}, validations: [{expression: object.size < 5}]"));
    file("resources.yaml", "");
    file("payload.json", "{\"size\": 9}");
    assertThat(
            reasons(
                "jsonPayload: payload.json\nresults: [{policy: p, result: fail}, {policy: p, result: pass}]"))
        .containsExactly("Ok", "Want pass, got fail");
  }

  @Test
  void aResourceThatIsNotDeletedFails() {
    file(
        "policy.yaml",
        cel(
            "DeletingPolicy",
            PODS
                + ", schedule: '0 0 * * *', conditions: [{name: c, expression: object.metadata.name == 'bad'}]"));
    assertThat(
            reasons(
                "results: [{policy: p, resources: [bad], result: pass}, {policy: p, resources: [good, svc, bad], result: fail}]"))
        .containsExactly("Ok", "Ok", "Ok", "Want fail, got pass");
  }

  @Test
  void anAdmissionPolicyWithoutOperationsCoversAll() {
    String policy =
        cel(
            "ValidatingAdmissionPolicy",
            PODS.replace(", operations: [CREATE]", "") + ", validations: [{expression: 'false'}]");
    file("policy.yaml", policy);
    assertThat(reasons("results: [{policy: p, resources: [good], result: fail}]"))
        .containsExactly("Ok");
    assertThat(PolicyEngine.create().compile(Manifests.text(policy)).diagnostics())
        .singleElement()
        .asString()
        .contains("not-portable", "no `operations`", "add `operations`");
  }

  @Test
  void listsParametersAsTheyWereWritten() {
    file(
        "policy.yaml",
        cel(
                "ValidatingAdmissionPolicy",
                PODS
                    + ", paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: \"params.items[0].metadata.name == 'z'\"}]")
            + cel(
                "ValidatingAdmissionPolicyBinding",
                "policyName: p, validationActions: [Deny], paramRef: {namespace: shop, selector: {}}"));
    file(
        "params.yaml",
        resource("ConfigMap", "name: z, namespace: shop", "data: {}")
            + resource("ConfigMap", "name: a, namespace: shop", "data: {}"));
    assertThat(
            reasons(
                "paramResources: [params.yaml]\nresults: [{policy: p, resources: [good], result: pass}]"))
        .containsExactly("Ok");
  }

  @Test
  void comparesAClusterPolicyWithItsSuccessor() {
    PolicySet classic = compiled(policy("team", "Pod", TEAM));
    PolicySet successor =
        compiled(
            cel(
                "ValidatingPolicy",
                PODS
                    + ", validationActions: [Deny], validations: [{expression: has(object.metadata.labels.team)}]"));
    assertThat(
            Stream.of("team: a", "other: a", "team: ''")
                .map(
                    labels ->
                        PolicyComparison.of(classic, successor, Request.create(pod("web", labels)))
                            .differs()))
        .containsExactly(false, false, true);
  }

  private static PolicySet compiled(String policies) {
    return PolicyEngine.create().compile(Manifests.text(policies)).orElseThrow();
  }
}
