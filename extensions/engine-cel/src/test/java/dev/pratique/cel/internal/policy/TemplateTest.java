package dev.pratique.cel.internal.policy;

import static dev.pratique.cel.internal.policy.Policies.POD;
import static dev.pratique.cel.internal.policy.Policies.decide;
import static dev.pratique.cel.internal.policy.Policies.forPods;
import static dev.pratique.cel.internal.policy.Policies.results;
import static dev.pratique.cel.internal.policy.Policies.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.ResourceChange;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
  private static final String HEAD =
      "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c, namespace: bank}\n";

  private static String policy(String kind, String interpolate, String template) {
    return forPods(
        kind,
        "generate:\n- template:\n    interpolate: "
            + interpolate
            + "\n    value: |\n"
            + template.indent(6));
  }

  private static String policy(String template) {
    return policy("GeneratingPolicy", "cel", template);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      (( object.metadata.labels )) | {tier: front}
      (( [1, true] )) | [1, true]
      (( size(object.spec.containers) )) | 2
      (( object.kind ))-(( 1 + (2 * (3)) ))-(( 1 < 2 ))-(( 1.5 ))-(( 2.0 )) | Pod-7-true-1.5-2
      a(( '))' + "(" ))b | a))(b
      \\(( object.kind )) | (( object.kind ))
      (( '(( 1 ))' )) | (( 1 ))
      x(( '\\nkind' + '\\x3a Secret' )) | "x\\nkind: Secret"
      [a, "(( 1 ))", {b: c}] | [a, 1, {b: c}]
      """)
  void fillsPlaceholdersWithoutParsingTheResult(String written, String expected) {
    Decision decision = decide(policy(HEAD + "data: " + written), POD);
    assertThat(results(decision)).containsExactly("PASS policy evaluated successfully");
    assertThat(decision.changes().get(0).desired().get("data").toString())
        .isEqualTo(yaml("{v: " + expected + "}").get("v").toString());
  }

  @Test
  void withoutInterpolationTheTextStays() {
    assertThat(
            decide(policy("GeneratingPolicy", "none", HEAD + "data: (( 1"), POD)
                .changes()
                .get(0)
                .desired()
                .get("data")
                .asText())
        .isEqualTo("(( 1");
  }

  @Test
  void eachDocumentGoesWhereItSaysAndMayBeAClone() {
    List<ResourceChange> changes =
        decide(
                policy(
                    HEAD
                        + "---\n# nothing\n---\n(( resource.get('v1', 'configmaps', 'shop', 'one') ))"),
                POD)
            .changes();
    assertThat(changes)
        .extracting(change -> change.desired().at("/metadata/namespace").asText())
        .containsExactly("bank", "shop");
    assertThat(changes)
        .extracting(change -> change.cloneSource().isPresent())
        .containsExactly(false, true);
  }

  @Test
  void aNamespacedPolicyFillsInItsOwnNamespaceAndReachesNoOther() {
    String kind = "NamespacedGeneratingPolicy";
    assertThat(
            decide(policy(kind, "none", HEAD.replace(", namespace: bank", "")), POD)
                .changes()
                .get(0)
                .desired()
                .at("/metadata/namespace")
                .asText())
        .isEqualTo("shop");
    Decision outside = decide(policy(kind, "none", HEAD), POD);
    assertThat(results(outside))
        .containsExactly("ERROR a policy in namespace shop cannot generate a ConfigMap outside it");
    assertThat(outside.changes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a: (( object.zz )) | no such key: zz
      a: x(( [1] )) | a placeholder within text must give a string, a number or a boolean, but gave list
      (( 1 )) | it is no map
      """)
  void anErrorNamesItsDocumentAndGeneratesNothing(String second, String cause) {
    Decision decision = decide(policy(HEAD + "---\n" + second), POD);
    assertThat(results(decision))
        .containsExactly(
            "ERROR failed to evaluate policy: failed to render generation template: document 2: "
                + cause);
    assertThat(decision.changes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      a: ((  )) | 10:12 the placeholder is empty
      a: (( f(1 )) | 10:12 the placeholder is not closed
      (( 1 )): a | 10:9 the key `(( 1 ))` holds a placeholder
      a: x (( 1 + nothing )) | 10:21 invalid CEL expression: undeclared reference to 'nothing'
      a: b: c | the template cannot be read
      just text | document 1 of the template is no map
      ~# nothing~ | the template holds no resource
      """)
  void aBrokenTemplateIsRefusedWhereItIsBroken(String template, String problem) {
    assertThat(PolicyEngine.create().compile(Manifests.text(policy(template))).diagnostics())
        .extracting(
            each -> each.position().line() + ":" + each.position().column() + " " + each.message())
        .singleElement()
        .asString()
        .contains(problem);
  }
}
