package dev.pratique.cel.internal.policy;

import static dev.pratique.cel.internal.policy.Policies.document;
import static dev.pratique.cel.internal.policy.Policies.forPods;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosticsTest {
  private static List<String> problems(String policy) {
    return PolicyEngine.create()
        .compile(Manifests.text("policy.yaml", policy))
        .diagnostics()
        .stream()
        .map(
            each ->
                "%s:%s %s %s (%s)"
                    .formatted(
                        each.position().line(),
                        each.position().column(),
                        each.code(),
                        each.message(),
                        each.help()))
        .toList();
  }

  @Test
  void anErrorPointsIntoTheExpressionOnce() {
    String fields =
        """
        variables: [{name: v, expression: "1 + 'a'"}]
        validations:
        - expression: >-
            variables.v && object.spec.containers.all(c,
              cc.name == 'a')
        """;
    assertThat(problems(forPods("ValidatingPolicy", fields)))
        .containsExactly(
            "6:40 invalid-expression invalid CEL expression: found no matching overload for '_+_' applied to '(int, string)' (correct the expression)",
            "10:9 invalid-expression invalid CEL expression: undeclared reference to 'cc' (check the spelling; a variable is read as `variables.NAME`, after its definition)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      ValidatingPolicy | validations: [{expression: '1'}] | invalid-expression invalid CEL expression: must evaluate to bool but got int (correct the expression)
      ValidatingPolicy | validations: [{expression: ' '}] | missing-field `expression` holds no expression (write a CEL expression)
      ValidatingPolicy | validations: [{expression: 'true', reason: Forbidden}] | unsupported `reason` does not change the status of a denial (remove it)
      ValidatingPolicy | evaluation: {mode: json} | invalid-value `json` is not an evaluation mode (use `Kubernetes`, `JSON`, `Envoy` or `HTTP`)
      ValidatingPolicy | variables: [{name: a, expression: '1'}, {name: a, expression: '1'}] | duplicate-name there is another variable named `a` (rename one of them)
      ValidatingPolicy | autogen: {podControllers: {controllers: [Deployment]}} | suspicious `Deployment` is not a controller that autogen knows (use daemonsets, deployments, replicasets, statefulsets, jobs, cronjobs)
      MutatingPolicy | evaluation: {admission: {enabled: false}} | conflicting-fields disabling both admission and mutateExisting evaluation modes is not allowed (enable `admission` or `mutateExisting`)
      MutatingPolicy | evaluation: {mode: HTTP} | invalid-value `HTTP` is not an evaluation mode (use `Kubernetes` or `JSON`)
      GeneratingPolicy | generate: [{expression: 'true', template: {value: a}}] | conflicting-fields an entry of `generate` has either `expression` or `template` (give exactly one of them)
      MutatingPolicy | mutations: [{patchType: Merge}] | invalid-value `Merge` is not a patch type (use `ApplyConfiguration` or `JSONPatch`)
      MutatingPolicy | mutations: [{patchType: JSONPatch, applyConfiguration: {}}] | conflicting-fields `applyConfiguration` does not go with `patchType: JSONPatch` (use `jsonPatch`, or change the type)
      MutatingPolicy | reinvocationPolicy: Always | invalid-value `Always` is not a reinvocation policy (use `Never` or `IfNeeded`)
      MutatingPolicy | targetMatchConstraints: {objectSelector: {}} | missing-field `targetMatchConstraints` names no resources (add `resourceRules` or `expression`)
      """)
  void saysWhatIsWrong(String kind, String field, String problem) {
    assertThat(problems(forPods(kind, field)))
        .singleElement()
        .asString()
        .startsWith("6:")
        .endsWith(" " + problem);
  }

  @Test
  void aPolicyHasToSayWhatItIsAbout() {
    assertThat(problems(document("ValidatingPolicy", "validations: [{expression: 'true'}]")))
        .containsExactly(
            "4:1 missing-field a matchConstraints with at least one resource rule is required (say which resources the policy is about in `matchConstraints.resourceRules`)");
  }

  @Test
  void kubernetesOwnKindsLackKyvernosSources() {
    assertThat(
            problems(
                forPods(
                    "ValidatingAdmissionPolicy",
                    "validations: [{expression: \"http.Get('https://a.test').ok\"}]")))
        .isNotEmpty()
        .allMatch(problem -> problem.contains("undeclared reference"));
  }

  @Test
  void theConditionsOfAPolicyThatIsToBecomeNativeCannotReadVariables() {
    String fields =
        "variables: [{name: v, expression: 'true'}]\nmatchConditions: [{name: c, expression: variables.v}]\n";
    assertThat(problems(forPods("MutatingPolicy", fields))).isEmpty();
    assertThat(
            problems(
                forPods(
                    "MutatingPolicy",
                    fields + "autogen: {mutatingAdmissionPolicy: {enabled: true}}")))
        .singleElement()
        .asString()
        .startsWith("7:43 forbidden-variable");
  }
}
