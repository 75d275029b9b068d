package dev.pratique.internal.classic;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.Fixtures;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.internal.document.Problem;
import dev.pratique.spi.Lookup;
import org.junit.jupiter.api.Test;

/** Kyverno's end-to-end tests and its users' scripts look for these texts. */
class KyvernoWordsTest {
  private static final String READS_X =
      "\nvalidate: {deny: {conditions: [{key: '{{ x }}', operator: Equals, value: a}]}}";

  @Test
  void aFailedApiCallNamesItsPathAndCause() {
    PolicyEngine engine =
        PolicyEngine.builder()
            .apiCalls((call, deadline) -> Lookup.failed("permission denied"))
            .build();
    String policy =
        Fixtures.policy("Pod", "context: [{name: x, apiCall: {urlPath: /api/v1/pods}}]" + READS_X);
    assertThat(
            Fixtures.compile(engine, policy)
                .evaluate(Request.create(Fixtures.pod("{}")))
                .results()
                .get(0)
                .message())
        .endsWith("failed to GET resource with raw url: /api/v1/pods: permission denied");
  }

  @Test
  void aJmesPathFromAVariableHasToBeAText() {
    String context = "context: [{name: x, variable: {jmesPath: '{{ request.object.spec.args }}'}}]";
    assertThat(Fixtures.result(context + READS_X, Fixtures.pod("args: [a]")).message())
        .endsWith("jmespath value must be a string x {{ request.object.spec.args }}: <nil>");
  }

  @Test
  void anExclusionIsRefusedByItsPath() {
    String rule =
        "validate: {podSecurity: {level: baseline, exclude: [{controlName: Sysctls}, {controlName: Capabilities, values: [a]}]}}";
    assertThat(Fixtures.diagnostics(Fixtures.policy("Pod", rule)))
        .map(found -> ((Problem) found).clusterRefusal().orElseThrow())
        .containsExactly(
            "spec.rules[0].podSecurity.exclude[1].controlName: Invalid value: \"Capabilities\":"
                + " exclude.images must be specified for the container level control",
            "spec.rules[0].podSecurity.exclude[1].restrictedField: Forbidden: restrictedField is required");
  }

  @Test
  void aBrokenControlReportsItsExcludedImagesToo() {
    String rule =
        "validate: {podSecurity: {level: baseline, exclude: [{controlName: Privileged Containers, images: ['a:*']}]}}";
    JsonNode pod =
        Fixtures.pod(
            "containers: [{name: a, image: 'a:1', securityContext: &s {privileged: true}}, {name: b, image: 'b:1', securityContext: *s}]");
    assertThat(Fixtures.result(rule, pod).properties().get("controlsJSON")).contains("a:1", "b:1");
  }

  @Test
  void theOperationIsNeverANumber() {
    String rule =
        "validate: {deny: {conditions: [{key: '{{ request.operation }}', operator: Equals, value: 1}]}}";
    assertThat(Fixtures.diagnostics(Fixtures.policy("Pod", rule))).anyMatch(Diagnostic::isError);
  }
}
