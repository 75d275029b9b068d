package dev.pratique.cel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Linter;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.testing.Samples;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LintTest {
  private static final Linter LINTER = PolicyEngine.create().linter();

  /** Returns each warning as its code, the text at its position, its message and its help. */
  private static List<String> warnings(String policy) {
    return LINTER.compile(Manifests.text("policy.yaml", policy)).diagnostics().stream()
        .filter(each -> !each.code().equals("deprecated"))
        .map(
            each ->
                "%s at %s: %s (%s)"
                    .formatted(
                        each.code(),
                        policy
                            .lines()
                            .toList()
                            .get(each.position().line() - 1)
                            .substring(each.position().column() - 1)
                            .replaceFirst("(?<=.)[^\\w=].*", ""),
                        each.message(),
                        each.help()))
        .toList();
  }

  private static String validating(String group, String resources, String expression) {
    return Policies.document(
        "ValidatingPolicy",
        """
        matchConstraints: {resourceRules: [{apiGroups: ['%s'], apiVersions: [v1], operations: [CREATE], resources: [%s]}]}
        validations: [{expression: "%s"}]
        """
            .formatted(group, resources, expression));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      ~~ => Pod => true => unknown-kind at Pod: `Pod` is not the name of a resource, so it matches nothing (write the plural in lower case: `pods`)
      ~~ => pod => true => unknown-kind at pod: `pod` is not the name of a resource, so it matches nothing (write the plural in lower case: `pods`)
      ~~ => deployments => true => unknown-kind at deployments: `deployments` is in none of the entry's `apiGroups`, so it matches nothing (add the group `"apps"`)
      core => pods => true => unknown-kind at pods: `pods` is in none of the entry's `apiGroups`, so it matches nothing (add the group `""`)
      apps => deploymnets => true => unknown-kind at deploymnets: there is no resource `deploymnets`, so it matches nothing (try `deployments`)
      ~~ => pods => !has(object.spec.hostNetwrk) => unknown-field at hostNetwrk: undefined field 'hostNetwrk'; it is not in `object.spec` (try `hostNetwork`)
      apps => deployments => !object.spec.?hostNetwork.orValue(false) => unknown-field at hostNetwork: undefined field 'hostNetwork'; it is not in `object.spec` (it is a field of `template.spec`)
      * => pods, deployments => !has(object.spec.hostNetwork) => suspicious at deployments: a Deployment has no `spec.hostNetwork`, which the policy reads (read its Pod from `object.spec.template`, or name only `pods` and leave it to autogen)
      ~~ => pods => (object.spec.containers + object.spec.?initContainers.orValue([])).filter(c, true).all(c, has(c.securityContex)) => unknown-field at securityContex: undefined field 'securityContex'; it is not in `c` (try `securityContext`)
      ~~ => pods => cel.bind(s, object.spec, has(s.containers.image)) => wrong-type at image: `s.containers` is a list, and has no field `image` (test its elements, as in `all(x, x.image ...)`)
      ~~ => pods => object.spec.containers.all(c, !has(c.resources.limits.memory) || c.resources.limits.memory <= '2Gi') => suspicious at <=: `c.resources.limits.memory` is a quantity written as text, which `<=` orders by its characters, so `10Gi` is less than `2Gi` (write `quantity(a).compareTo(quantity(b)) <= 0`)
      ~~ => pods => object.metadata.labels['team'] != '' => suspicious at team: reading the key `team` of `object.metadata.labels` is an error if a resource lacks it (test for it with `has()` or `in`, or write `[?'team'].orValue(...)`)
      ~~ => pods => object.spec.hostPID != 'true' => wrong-type at !=: `object.spec.hostPID` is a boolean, but is compared with a text (write a boolean, without quotes)
      ~~ => pods => object.spec.restartPolicy != 'always' => invalid-value at always: `object.spec.restartPolicy` is never `always` (try `Always`)
      """)
  void warnsOfABeginnersMistake(String group, String resources, String expression, String warning) {
    assertThat(warnings(validating(group, resources, expression))).containsExactly(warning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      ~~ => pods => has(object.metadata.labels.team) && object.metadata.labels.team != ''
      ~~ => pods => 'a/b' in object.metadata.labels && object.metadata.labels['a/b'] != ''
      ~~ => pods => object.metadata.?labels.team.orValue('') != ''
      ~~ => pods => [{'x': 1}].all(object, object.x == 1)
      ~~ => pods => object.spec.containers.all(c, quantity(c.resources.?limits.?memory.orValue('0')).compareTo(quantity('2Gi')) <= 0)
      ~~ => pods, services => has(object.spec.hostPID) || has(object.spec.clusterIP)
      ~~ => pods/exec => object.command.size() > 0
      acme.example => widgets => object.spec.anything.goes == 1
      * => '*' => has(object.spec.anything)
      """)
  void isSilentOnWhatIsRightOrCannotBeKnown(String group, String resources, String expression) {
    assertThat(warnings(validating(group, resources, expression))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '^',
      textBlock =
          """
      Object{metadata: Object.metadata{lables: {'a': 'b'}}} => unknown-field at lables: undefined field 'lables'; it is not in `metadata` (try `labels`)
      Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, imagePulPolicy: 'Always'})}} => unknown-field at imagePulPolicy: undefined field 'imagePulPolicy'; it is not in `containers` (try `imagePullPolicy`)
      Object{spec: Object.spec{containers: {'name': 'a'}}} => wrong-type at {: `containers` is a list, but is given a map (put the value in `[` and `]`)
      [JSONPatch{op: 'add', path: '/spec/containers/0/imagee', value: 'a'}] => unknown-field at imagee: undefined field 'imagee'; it is not in `containers` (try `image`)
      [JSONPatch{op: 'add', path: '/metadata/labels/a.io/team', value: 'a'}] => wrong-type at team: `a.io` is a text, and has no field `team` (write a `/` within a key as `~1`)
      """)
  void checksWhatAMutationWrites(String expression, String warning) {
    String mutation =
        expression.startsWith("[")
            ? "JSONPatch, jsonPatch"
            : "ApplyConfiguration, applyConfiguration";
    String policy =
        Policies.forPods(
            "MutatingPolicy",
            "mutations: [{patchType: " + mutation + ": {expression: \"" + expression + "\"}}]");

    assertThat(warnings(policy)).containsExactly(warning);
  }

  @Test
  void followsVariablesInAClusterPolicy() {
    String policy =
        Samples.policy(
            "p",
            "Pod",
            "validate: {cel: {variables: [{name: all, expression: object.spec.containers}], expressions: [{expression: 'variables.all.all(c, has(c.imag))'}]}}");

    assertThat(warnings(policy))
        .containsExactly(
            "unknown-field at imag: undefined field 'imag'; it is not in `c` (try `image`)");
  }

  @Test
  void knowsTheDefinitionsThatItIsGiven() {
    String definition =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.acme.example}
        spec:
          group: acme.example
          scope: Namespaced
          names: {kind: Widget, plural: widgets}
          versions:
          - {name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {colour: {type: string}}}}}}}
        """;

    assertThat(
            warnings(validating("acme.example", "widgets", "has(object.spec.color)") + definition))
        .containsExactly(
            "unknown-field at color: undefined field 'color'; it is not in `object.spec` (try `colour`)");
  }
}
