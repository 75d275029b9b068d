package dev.pratique.cel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifests;
import dev.pratique.NativeTranslation;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.PolicyStore;
import dev.pratique.testing.Samples;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class NativeTranslationTest {
  private static final String NO_AUTOGEN = "autogen: {podControllers: {controllers: []}}\n";
  private static final String CEL =
      "validate: {failureAction: Enforce, cel: {expressions: [{expression: 'false'}]}}";

  private static NativeTranslation translate(String documents) {
    PolicySet policies = PolicyEngine.create().compile(Manifests.text(documents)).policies();
    return policies.translate(policies.policies().get(0));
  }

  private static String validating(String expression, String more) {
    return Policies.forPods(
        "ValidatingPolicy",
        NO_AUTOGEN + "validations: [{expression: \"" + expression + "\"}]\n" + more);
  }

  private static String exception(String fields) {
    return "{apiVersion: policies.kyverno.io/v1, kind: PolicyException, metadata: {name: e, namespace: shop}, spec: {policyRefs: [{kind: ValidatingPolicy, name: p}], %s}}\n---\n"
        .formatted(fields);
  }

  @Test
  void givesEachPolicyWithItsBinding() {
    PolicySet policies =
        Policies.compile(validating("object.spec.hostUsers", "validationActions: [Warn, Deny]"));
    NativeTranslation translation = policies.translate(policies.policies().get(0));
    List<JsonNode> toApply = translation.resources();

    assertThat(toApply)
        .extracting(each -> each.at("/metadata/name").asText())
        .containsExactly(
            "vpol-p", "vpol-p-binding", "subresources.vpol-p", "subresources.vpol-p-binding");
    assertThat(toApply.get(0).at("/spec/validations/0/expression").asText())
        .isEqualTo("(object.spec.hostUsers) ? true : false");
    assertThat(toApply.get(1).at("/spec/validationActions")).hasToString("[\"Deny\"]");
    assertThat(toApply.get(2).at("/spec/matchConstraints/resourceRules/0/resources"))
        .hasToString("[\"pods/ephemeralcontainers\",\"pods/resize\"]");
    assertThat(translation.isRequested()).isFalse();
    assertThat(translation.gaps()).isEmpty();
  }

  static Stream<Arguments> untranslatable() {
    return Stream.of(
        Arguments.of(
            validating("sha256('a') == ''", ""),
            "`validations/0` does not compile in the API server"),
        Arguments.of(validating("math.abs(1) == 1", ""), "does not compile in the API server"),
        Arguments.of(validating("cel.bind(x, true, x)", ""), "uses `cel.bind`"),
        Arguments.of(validating("has(request.object.spec)", ""), "reads `request.object`"),
        Arguments.of(
            validating(
                "true", "matchConditions: [{name: c, expression: has(namespaceObject.metadata)}]"),
            "reads `namespaceObject`"),
        Arguments.of(
            validating("true", "evaluation: {admission: {enabled: false}}"),
            "does not run at admission"),
        Arguments.of(validating("1 +", ""), "has an error"),
        Arguments.of(
            validating("true", "").replace(NO_AUTOGEN.strip(), ""), "autogen extends the policy"),
        Arguments.of(
            validating("true", "").replace("kind: V", "kind: NamespacedV"), "a namespaced policy"),
        Arguments.of(
            validating("true", "").replace("name: p", "name: " + "p".repeat(250)),
            "name is too long"),
        Arguments.of(
            validating("true", "") + exception("expiresAt: '2999-01-01T00:00:00Z'"),
            "exception `e` expires"),
        Arguments.of(
            Policies.forPods("GeneratingPolicy", "generate: [{expression: 'true'}]"),
            "no counterpart"),
        Arguments.of(
            Samples.policy("p", "Pod", Samples.TEAM), "exactly one rule, with `validate.cel`"),
        Arguments.of(Samples.policy("p", "Widget", CEL), "`Widget` is not known"));
  }

  @ParameterizedTest
  @MethodSource("untranslatable")
  void saysWhyThereIsNone(String documents, String obstacle) {
    NativeTranslation translation = translate(documents);

    assertThat(translation.resources()).isEmpty();
    assertThat(translation.obstacles()).anyMatch(each -> each.contains(obstacle));
  }

  @Test
  void aTenantsExceptionStaysOutOfTheClustersPolicy() {
    PolicyStore store = PolicyEngine.create().newStore();
    store.put("policy", Manifests.text(validating("false", "")));
    store.putConfined("exception", Manifests.text(exception("")));

    assertThat(store.current().translate(store.current().policies().get(0)).obstacles())
        .singleElement()
        .asString()
        .contains("reaches only namespace `shop`");
  }

  @Test
  void anExceptionLiftsOnlyWhereAllItsConditionsHoldAndItsValuesStayText() {
    JsonNode spec =
        translate(
                validating("'a' in exceptions.allowedValues", "")
                    + exception(
                        "matchConditions: [{name: one, expression: '1 == 1 // why'}, {name: two, expression: 2 == 2}]")
                    + exception("expiresAt: '2001-01-01T00:00:00Z'")
                        .replace("name: e", "name: expired")
                    + exception(
                            "allowedValues: [\"it's\"], matchConditions: [{name: c, expression: 3 == 3}]")
                        .replace("name: e", "name: partial"))
            .resources()
            .get(0)
            .get("spec");

    assertThat(spec.get("matchConditions").findValuesAsText("expression"))
        .containsExactly("!((1 == 1 // why\n) && (2 == 2))");
    assertThat(spec.at("/variables/0/expression").asText())
        .isEqualTo("((3 == 3) ? ['it\\'s'] : [])");
  }

  @Test
  void namesWhatOnlyTheEngineChecks() {
    assertThat(translate(Samples.policy("p", "Pod", CEL)).gaps())
        .singleElement()
        .asString()
        .contains("Pod controllers");
    assertThat(translate(validating("true", "failurePolicy: Ignore")).gaps())
        .singleElement()
        .asString()
        .contains("Ignore");
  }
}
