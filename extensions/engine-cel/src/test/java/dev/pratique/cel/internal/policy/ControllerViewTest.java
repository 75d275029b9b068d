package dev.pratique.cel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a policy for Pods reads on a controller, and what hosts are told of that. */
class ControllerViewTest {
  private static final String CONDITION =
      "matchConditions: [{name: c, expression: \"oldObject.?spec.hasValue() || object.metadata.labels.tier == 'pod'\"}]\n";

  private static Policy policy(String fields) {
    return Policies.compile(
            Policies.forPods("ValidatingPolicy", fields).replace("['*']", "[CREATE]"))
        .policies()
        .get(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "object.?spec.?containers.hasValue()",
        "has(object['spec'].containers)",
        "object[?'spec'][?'containers'].hasValue()",
        "object.?metadata.?labels.?tier.orValue('') == 'pod'",
        "object.?metadata.?namespace.orValue('') == 'shop' && object['metadata']['namespace'] == 'shop'",
        "has(request . object // the Pod\\n .spec.containers)",
        "!oldObject.?spec.hasValue()"
      })
  void everySpellingOfAFieldLeadsIntoTheTemplate(String expression) {
    String policy =
        Policies.forPods("ValidatingPolicy", "validations: [{expression: \"" + expression + "\"}]");

    assertThat(Policies.results(policy, Policies.DEPLOYMENT)).containsExactly("PASS success");
  }

  @Test
  void theStatusHasThePolicyForEachPlaceOfATemplate() {
    JsonNode configs =
        policy(
                CONDITION
                    + "autogen: {podControllers: {controllers: [deployments, cronjobs]}}\nvalidations: [{expression: has(object.spec.hostPID)}]")
            .autogenStatus()
            .get("configs");

    assertThat(configs.at("/defaults/targets").findValuesAsText("kind"))
        .containsExactly("Deployment");
    assertThat(configs.at("/defaults/spec/matchConditions/0/expression").asText())
        .isEqualTo(
            "oldObject.?spec.?template.?spec.hasValue() || object.spec.template.metadata.labels.tier == 'pod'");
    assertThat(configs.at("/cronjobs/spec/validations/0/expression").asText())
        .isEqualTo("has(object.spec.jobTemplate.spec.template.spec.hostPID)");
  }

  @Test
  void theWebhookGetsAConditionOnlyWhereItsErrorWouldDenyAnyway() {
    String fields = CONDITION + "validations: [{expression: 'true'}]\n";

    assertThat(policy(fields).webhook().matchConditions().findValuesAsText("name"))
        .containsExactly("autogen-c", "autogen-cronjobs-c", "autogen-defaults-c");
    assertThat(policy(fields + "validationActions: [Audit]").webhook().matchConditions()).isEmpty();
  }
}
