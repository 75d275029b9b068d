package dev.pratique.internal.document.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.input.ManifestReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaCheckTest {
  private static final String HEAD =
      "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: p}\n";

  private static List<String> check(String yaml) {
    return check(SchemaCheck::check, yaml);
  }

  private static List<String> check(Consumer<Field> schema, String yaml) {
    List<String> problems = new ArrayList<>();
    schema.accept(
        Field.of(
            ManifestReader.single(yaml),
            problem -> problems.add(problem.toString().substring("<text>:".length()))));
    return problems;
  }

  @Test
  void reportsEveryProblemOfAPolicy() {
    String spec =
        """
        spec:
          background: "false"
          validationFailureAction: Enforced
          rules:
          - name: no
            match:
              any:
                resources: {kinds: [Pod]}
            message: wrong level
            validate:
              patern: {}
          - nmae: b
            exclude: {resources: {kinds: [1], colour: red}}
          -
        """;
    assertThat(check(HEAD + spec))
        .containsExactly(
            "5:3 error[wrong-type] `background` has to be `true` or `false`, but is a text (help: write it without quotes; a variable cannot stand here)",
            "6:3 error[invalid-value] `Enforced` is not a value of `validationFailureAction` (help: try `Enforce`)",
            "8:5 error[wrong-type] `name` has to be a text, but is the boolean `false` (help: put it in quotes: YAML reads a bare `n`, `no`, `off` or `false` as a boolean)",
            "10:7 error[wrong-type] `any` has to be a list, but is a map (help: start each entry with `- `)",
            "12:5 error[unknown-field] `message` is not a field of an entry of `rules` (help: it is a field of `validate`: check the indentation)",
            "14:7 error[unknown-field] `patern` is not a field of `validate` (help: try `pattern`)",
            "15:5 error[unknown-field] `nmae` is not a field of an entry of `rules` (help: try `name`)",
            "16:35 error[wrong-type] an entry of `kinds` has to be a text, but is the number `1` (help: put it in quotes)",
            "16:39 error[unknown-field] `colour` is not a field of `resources` (help: use one of `annotations`, `kinds`, `name`, `names`, `namespaceSelector`, `namespaces`, `operations`, `selector`)",
            "15:5 error[missing-field] an entry of `rules` has no `match` (help: add `match`)",
            "17:4 error[wrong-type] an entry of `rules` has to be a map, but is empty (help: fill it in or remove it)");
  }

  @Test
  void acceptsNullsDeprecatedSpellingsAndWhatAClusterAdds() {
    String spec =
        "spec: {validationFailureAction: enforce, schemaValidation: false, background: null}\nstatus: {x: 1}";
    assertThat(
            check(
                HEAD.replace("name: p", "name: p, uid: u, generation: 2, creationTimestamp: null")
                    + spec))
        .isEmpty();
  }

  @Test
  void reportsUnknownKindsAndVersions() {
    assertThat(check(HEAD.replace("ClusterPolicy", "Clusterpolicy")))
        .containsExactly(
            "2:1 error[unknown-kind] `Clusterpolicy` is not a kind of policy (help: try `ClusterPolicy`)");
    assertThat(check(HEAD.replace("v1", "v3")))
        .containsExactly(
            "1:1 error[unknown-kind] `kyverno.io/v3` is not a version of `ClusterPolicy` (help: use one of `kyverno.io/v1`, `kyverno.io/v2beta1`)");
    assertThat(check("a: 1"))
        .containsExactly(
            "1:1 error[missing-field] the document has no `kind` (help: add one, such as `kind: ClusterPolicy`)");
    assertThat(check("words"))
        .singleElement()
        .asString()
        .contains("the document has to be a map, but is a text");
  }

  @Test
  void knowsKubernetesOwnPolicies() {
    String yaml =
        """
        apiVersion: admissionregistration.k8s.io/v1alpha1
        kind: MutatingAdmissionPolicyBinding
        metadata: {name: b}
        spec: {policy: p}
        """;
    assertThat(check(yaml))
        .singleElement()
        .asString()
        .contains("`policy` is not a field of `spec`", "`policyName`");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "policies.kyverno.io/v1, kind: MutatingPolicy, spec: {evaluation: {skipBackgroundRequests: true}}",
        "policies.kyverno.io/v1beta1, kind: GeneratingPolicy, spec: {generate: [{template: {value: a, interpolate: cel}}]}",
        "policies.kyverno.io/v1, kind: PolicyException, spec: {policyRefs: [], expiresAt: '2030-01-01T00:00:00Z'}",
        "kyverno.io/v2beta1, kind: Policy, spec: {rules: [{name: r, match: {}, reportProperties: {a: b}}]}",
        "admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy, spec: {reinvocationPolicy: Never}"
      })
  void knowsTheNewestFieldsAndVersions(String rest) {
    assertThat(check("{metadata: {name: p}, apiVersion: " + rest + "}")).isEmpty();
  }

  @Test
  void takesASmallTableAsText() {
    KindSchema schema =
        SchemaTable.parse(
                """
                colour choice red|green
                colours list colour
                spec object allowed!=colours weight=number
                policy object apiVersion=string kind=string spec!=spec
                kind example.com/v1 ColourPolicy policy
                """)
            .schemaOf("example.com", "ColourPolicy");
    String yaml =
        "apiVersion: example.com/v1\nkind: ColourPolicy\nspec: {allowed: [gren], weight: 0.5}";
    assertThat(check(schema::check, yaml))
        .containsExactly(
            "3:18 error[invalid-value] `gren` is not a value of an entry of `allowed` (help: try `green`)");
    assertThat(check(schema::check, yaml.replace("v1", "v2")))
        .singleElement()
        .asString()
        .contains("`example.com/v2` is not a version of `ColourPolicy`");
  }
}
