package dev.pratique;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompilationTest {
  private static final String GOOD = Reviews.policy("good", "", "name: r, validate: {deny: {}}");

  @Test
  void aBrokenPolicyGivesAllItsDiagnosticsAndTheOthersStillCompile() {
    String broken =
        Fixtures.policy(
            "Pod",
            """
        preconditions: [{key: '{{ request.[ }}', operator: Equals, value: x}]
        validate:
          mesage: typo
          pattern: {spec: {a: b}}
        """);

    Compilation compilation =
        PolicyEngine.create().compile(Manifests.text("pods.yaml", broken + GOOD));

    assertThat(compilation.diagnostics())
        .extracting(
            Diagnostic::code,
            problem -> problem.position().line(),
            problem -> problem.rule().orElseThrow())
        .containsExactly(tuple("invalid-expression", 9, "r"), tuple("unknown-field", 11, "r"));
    assertThat(compilation.policies().policies())
        .extracting(Policy::name)
        .containsExactly("p", "good");
    assertThatThrownBy(compilation::orElseThrow)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("pods.yaml:11:7 error[unknown-field]");
  }

  @Test
  void aResourceAmongThePoliciesIsNotPassedOver() {
    assertThat(Fixtures.diagnostics("{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"))
        .extracting(Diagnostic::code)
        .containsExactly("unknown-kind");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "validate: {cel: {expressions: [{expression: 'true'}]}}|engine-cel",
        "verifyImages: [{imageReferences: ['*'], mutateDigest: false}]|engine-image"
      })
  void aRuleThatNeedsAnExtensionNamesTheArtifact(String rule, String artifact) {
    assertThat(Fixtures.diagnostics(Fixtures.policy("Pod", rule)))
        .extracting(Diagnostic::code, Diagnostic::help)
        .containsExactly(tuple("missing-extension", "add dev.pratique:" + artifact));
  }

  @Test
  void aCelPolicyWithoutItsModuleNamesTheArtifact() {
    assertThat(
            Fixtures.diagnostics(
                "{apiVersion: policies.kyverno.io/v1, kind: ValidatingPolicy, metadata: {name: v}, spec: {validations: [{expression: 'true'}]}}"))
        .extracting(Object::toString)
        .containsExactly(
            "policy.yaml:1:38 error[missing-extension] `ValidatingPolicy` needs a module that is not on the class path (help: add dev.pratique:engine-cel)");
  }

  @Test
  void twoPoliciesOfOneNameBothRunWithAWarning() {
    Compilation compilation = PolicyEngine.create().compile(Manifests.text(GOOD + GOOD));
    assertThat(compilation.diagnostics())
        .extracting(Diagnostic::code, Diagnostic::isError)
        .containsExactly(tuple("duplicate-name", false));
    assertThat(compilation.orElseThrow().policies()).hasSize(2);
  }

  @Test
  void aResourceWithoutAKindIsRefusedRatherThanPassed() {
    assertThatThrownBy(() -> Request.create("metadata: {name: web}"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("the resource has no `kind`");
  }

  @Test
  void aResourceMayBeTextBytesAMapOrATree() {
    String json = "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"spec\": {\"n\": 1}}";
    JsonNode tree = Fixtures.yaml(json);
    assertThat(
            List.of(
                json,
                json.getBytes(UTF_8),
                Map.of("apiVersion", "v1", "kind", "Pod", "spec", Map.of("n", 1)),
                tree))
        .allSatisfy(form -> assertThat(Request.create(form).resource()).isEqualTo(tree));
  }

  @Test
  void aPolicyWithoutRulesGetsAWarning() {
    assertThat(
            Fixtures.diagnostics(
                "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {}}"))
        .extracting(Object::toString)
        .containsExactly(
            "policy.yaml:1:71 warning[suspicious] the policy has no rules (help: add them under `rules`)");
  }
}
