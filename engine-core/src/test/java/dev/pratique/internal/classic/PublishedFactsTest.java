package dev.pratique.internal.classic;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.BackgroundSettings;
import dev.pratique.Fixtures;
import dev.pratique.Policy;
import dev.pratique.Rule;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What hosts learn about a classic policy from {@link Policy} and {@link Rule}. */
class PublishedFactsTest {
  private static Policy policy(String kind, String ruleFields) {
    return Fixtures.compile(Fixtures.policy(kind, ruleFields)).policies().get(0);
  }

  private static Rule rule(String ruleFields) {
    return policy("Namespace", ruleFields).rules().get(0);
  }

  @Test
  void aGenerationNamesTheSourcesThatNeedNoVariable() {
    BackgroundSettings settings =
        rule("""
            generate:
              synchronize: true
              generateExisting: true
              foreach:
              - {list: request.object.a, apiVersion: v1, kind: Secret, name: a, namespace: x, clone: {namespace: shop, name: key}}
              - {list: request.object.a, apiVersion: v1, kind: Secret, name: b, namespace: x, clone: {namespace: shop, name: '{{ element }}'}}
              - {list: request.object.a, namespace: x, cloneList: {namespace: shop, kinds: [apps/v1/Deployment]}}
            """)
            .background();

    assertThat(settings.cloneSources())
        .map(
            source ->
                String.join(
                    " ", source.apiVersion(), source.kind(), source.namespace(), source.name()))
        .containsExactly("v1 Secret shop key", "apps/v1 Deployment shop ");
    assertThat(
            List.of(
                settings.synchronizes(),
                settings.appliesToExisting(),
                settings.orphansTargets(),
                settings.readsOldObject()))
        .containsExactly(true, true, false, false);
  }

  @ParameterizedTest
  @CsvSource({"request.object.a, false", "request.oldObject.a, true", "to_string(request), true"})
  void aMutationSaysWhetherItMayReadTheOldObject(String expression, boolean reads) {
    BackgroundSettings settings =
        rule("mutate: {targets: [{apiVersion: v1, kind: Node/status}], patchStrategicMerge: {a: '{{ %s }}'}}"
                .formatted(expression))
            .background();

    assertThat(settings.readsOldObject()).isEqualTo(reads);
    assertThat(settings.targetKinds()).containsExactly("Node");
  }

  @Test
  void aValidationSaysWhatItCanGive() {
    Rule enforced = rule("validate: {failureAction: Enforce, deny: {}}");
    Rule overridden =
        rule(
            "validate: {failureAction: Enforce, failureActionOverrides: [{action: Audit, namespaces: [a]}], pattern: {a: 1}}");

    assertThat(List.of(enforced.mayAudit(), enforced.canPass())).containsOnly(false);
    assertThat(List.of(overridden.mayAudit(), overridden.canPass())).containsOnly(true);
  }

  @Test
  void theStatusHasTheGeneratedRulesWithTheirKindsInFull() {
    JsonNode rules =
        policy("Pod", "validate: {pattern: {spec: {hostPID: false}}}")
            .autogenStatus()
            .path("rules");

    assertThat(rules.findValuesAsText("name")).containsExactly("autogen-r", "autogen-cronjob-r");
    assertThat(rules.at("/0/match/any/0/resources/kinds/4").asText())
        .isEqualTo("v1/ReplicationController");
    assertThat(rules.at("/1/match/any/0/resources/kinds/0").asText()).isEqualTo("batch/v1/CronJob");
    assertThat(rules.at("/1/validate/pattern/spec/jobTemplate/spec/template/spec").has("hostPID"))
        .isTrue();
    assertThat(policy("Service", "validate: {deny: {}}").autogenStatus()).isEmpty();
  }
}
