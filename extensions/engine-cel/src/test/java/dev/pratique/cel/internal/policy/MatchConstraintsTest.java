package dev.pratique.cel.internal.policy;

import static dev.pratique.cel.internal.policy.Policies.POD;
import static dev.pratique.cel.internal.policy.Policies.compile;
import static dev.pratique.cel.internal.policy.Policies.document;
import static dev.pratique.cel.internal.policy.Policies.rule;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchConstraintsTest {
  private static boolean matches(String constraints, Request request) {
    String policy =
        document(
            "ValidatingPolicy",
            "matchConstraints: {"
                + (constraints.startsWith("resourceRules")
                    ? ""
                    : "resourceRules: [" + rule("", "*") + "], ")
                + constraints
                + "}\nvalidations: [{expression: 'true'}]");
    return !compile(policy).evaluate(request).results().isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      true  | resourceRules: [{ALL, resources: ['*']}]
      true  | resourceRules: [{ALL, resources: ['pods/*']}]
      false | resourceRules: [{ALL, resources: [pods/status]}]
      true  | resourceRules: [{ALL, resources: [pods], resourceNames: [web], scope: Namespaced}]
      false | resourceRules: [{ALL, resources: [pods], resourceNames: [db]}]
      false | resourceRules: [{ALL, resources: [pods], scope: Cluster}]
      false | resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [pods]}]
      false | resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
      false | excludeResourceRules: [{ALL, resources: [pods]}]
      true  | excludeResourceRules: [{ALL, resources: [pods], resourceNames: [db]}]
      true  | objectSelector: {matchLabels: {tier: front}}
      false | objectSelector: {matchLabels: {tier: back}}
      true  | namespaceSelector: {matchLabels: {stage: prod, kubernetes.io/metadata.name: shop}}
      false | namespaceSelector: {matchLabels: {stage: test}}
      """)
  void decidesOnAPod(boolean expected, String constraints) {
    assertThat(
            matches(
                constraints.replace(
                    "ALL", "apiGroups: ['*'], apiVersions: ['*'], operations: ['*']"),
                Request.create(POD)))
        .isEqualTo(expected);
  }

  @Test
  void aSubresourceHasToBeNamed() {
    Request status = Request.update(POD, POD).withSubresource("v1", "Pod", "status");
    assertThat(matches("resourceRules: [" + rule("", "*") + "]", status)).isFalse();
    assertThat(matches("resourceRules: [" + rule("", "*/status") + "]", status)).isTrue();
  }

  @Test
  void takingALabelOffDoesNotEscapeTheObjectSelector() {
    assertThat(
            matches(
                "objectSelector: {matchLabels: {tier: front}}",
                Request.update(POD, POD.replace("front", "back"))))
        .isTrue();
  }

  @Test
  void aNamespaceIsSelectedByItsOwnLabelsAndOtherClusterResourcesAlways() {
    String constraints = "namespaceSelector: {matchLabels: {stage: test}}";
    assertThat(
            matches(
                constraints,
                Request.create(
                    "{apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {stage: test}}}")))
        .isTrue();
    assertThat(
            matches(
                constraints,
                Request.create("{apiVersion: v1, kind: Namespace, metadata: {name: a}}")))
        .isFalse();
    assertThat(
            matches(
                constraints, Request.create("{apiVersion: v1, kind: Node, metadata: {name: a}}")))
        .isTrue();
  }

  @Test
  void anExactPolicyIgnoresARequestThatWasConverted() {
    Request converted =
        Request.fromReview(
            """
            apiVersion: admission.k8s.io/v1
            kind: AdmissionReview
            request:
              uid: u
              operation: CREATE
              kind: {group: x.io, version: v1, kind: Widget}
              resource: {group: x.io, version: v1, resource: widgets}
              requestResource: {group: x.io, version: v2, resource: widgets}
              object: {apiVersion: x.io/v1, kind: Widget, metadata: {name: w}}
            """);
    String rules = "resourceRules: [" + rule("x.io", "widgets") + "]";
    assertThat(matches(rules, converted)).isTrue();
    assertThat(matches(rules + ", matchPolicy: Exact", converted)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "Redis, redis, true",
    "Index, indices, true",
    "Gateway, gateways, true",
    "Redis, gateways, false"
  })
  void aCustomKindIsMetUnderAnyPluralThatItCanHave(String kind, String plural, boolean expected) {
    assertThat(
            matches(
                "resourceRules: [" + rule("x.io", plural) + "]",
                Request.create("{apiVersion: x.io/v1, kind: " + kind + ", metadata: {name: a}}")))
        .isEqualTo(expected);
  }

  @Test
  void aManifestWithoutANamespaceKeepsTheScopeOfItsKind() {
    Request pod = Request.create(POD.replace("namespace: shop, ", ""));
    String constraints =
        "resourceRules: [" + rule("", "pods").replace("}", ", scope: Namespaced}") + "]";
    assertThat(matches(constraints, pod)).isTrue();
    assertThat(matches(constraints.replace("Namespaced", "Cluster"), pod)).isFalse();
  }

  @Test
  void aScopeThatWouldHaveToBeGuessedIsAnError() {
    String policy =
        Policies.document(
            "ValidatingPolicy",
            """
        matchConstraints: {resourceRules: [{apiGroups: [acme.example], apiVersions: [v1], operations: [CREATE], resources: [widgets], scope: Namespaced}]}
        validations: [{expression: 'true'}]
        """);
    String widget = "{apiVersion: acme.example/v1, kind: Widget, metadata: {name: w%s}}";

    assertThat(Policies.results(policy, widget.formatted("")))
        .singleElement()
        .asString()
        .startsWith("ERROR the rule needs the scope of Widget.acme.example");
    assertThat(Policies.results(policy, widget.formatted(", namespace: shop")))
        .containsExactly("PASS success");
  }

  @Test
  void aNameThatIsYetToBeGeneratedIsNoneOfTheResourceNames() {
    String rule = Policies.rule("", "pods");
    String policy =
        Policies.document(
            "ValidatingPolicy",
            "matchConstraints: {resourceRules: [%s], excludeResourceRules: [%s]}\nvalidations: [{expression: 'false', message: seen}]"
                .formatted(rule, rule.replace("}", ", resourceNames: [web]}")));

    assertThat(Policies.results(policy, Policies.POD)).isEmpty();
    assertThat(Policies.results(policy, Policies.POD.replace("name: web", "generateName: web")))
        .containsExactly("FAIL seen");
  }
}
