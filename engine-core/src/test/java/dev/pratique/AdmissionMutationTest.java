package dev.pratique;

import static dev.pratique.Reviews.POD;
import static dev.pratique.Reviews.creation;
import static dev.pratique.Reviews.delete;
import static dev.pratique.Reviews.patched;
import static dev.pratique.Reviews.policy;
import static dev.pratique.Reviews.response;
import static dev.pratique.Reviews.review;
import static dev.pratique.Reviews.soon;
import static dev.pratique.Reviews.webhook;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

/** The mutating call and its patch. */
class AdmissionMutationTest {
  private static final String BROKEN =
      "name: broken, mutate: {patchStrategicMerge: {spec: {x: '{{ request.object.nothing.here }}'}}}";

  private static String label(String key, String value) {
    return "name: "
        + key
        + ", mutate: {patchStrategicMerge: {metadata: {labels: {"
        + key
        + ": "
        + value
        + "}}}}";
  }

  private static JsonNode mutate(String policies, byte[] review) throws Exception {
    return response(webhook(policies).mutate(review, soon()));
  }

  @Test
  void eachPolicySeesItsPredecessorsOutputAndClusterWideOnesComeFirst() throws Exception {
    String namespaced =
        policy(
                "second, namespace: shop",
                "",
                label("b", "'after-{{ request.object.metadata.labels.a }}'"))
            .replace("ClusterPolicy", "Policy");

    JsonNode response = mutate(namespaced + policy("first", "", label("a", "one")), creation());

    assertThat(response.get("patchType").asText()).isEqualTo("JSONPatch");
    assertThat(patched(POD, response).at("/metadata/labels"))
        .isEqualTo(Fixtures.yaml("{a: one, b: after-one}"));
  }

  @Test
  void aSecondCallAndADeletionGetNoPatch() throws Exception {
    String policy = policy("p", "", label("a", "one"));
    JsonNode once = patched(POD, mutate(policy, creation()));

    assertThat(mutate(policy, review("object: " + once)).has("patch")).isFalse();
    assertThat(mutate(policy, delete()).has("patch")).isFalse();
  }

  @Test
  void theValidatingCallNeverPatchesButTheCombinedOneValidatesTheResult() throws Exception {
    AdmissionWebhook webhook =
        webhook(
            policy("m", "", label("a", "one"))
                + policy(
                    "v",
                    "validationFailureAction: Enforce",
                    "name: r, validate: {pattern: {metadata: {labels: {a: one}}}}"));

    JsonNode alone = response(webhook.validate(creation(), soon()));
    JsonNode together = response(webhook.mutateAndValidate(creation(), soon()));

    assertThat(alone.get("allowed").booleanValue() || alone.has("patch")).isFalse();
    assertThat(together.get("allowed").booleanValue() && together.has("patch")).isTrue();
  }

  @Test
  void anErrorDeniesInKyvernosWords() throws Exception {
    JsonNode response = mutate(policy("p", "", label("a", "one"), BROKEN), creation());
    assertThat(response.at("/status/message").asText())
        .startsWith("mutation policy p error: failed to apply policy p rules [broken: ")
        .endsWith("]");
    assertThat(response.has("patch")).isFalse();
  }

  @Test
  void nobodySeesTheEditsOfAPolicyThatErrsUnderIgnore() throws Exception {
    String policies =
        policy("half", "failurePolicy: Ignore", label("a", "one"), BROKEN)
            + policy(
                "next", "", label("b", "\"{{ request.object.metadata.labels.a || 'unset' }}\""));

    JsonNode response = mutate(policies, creation());

    assertThat(patched(POD, response).at("/metadata/labels"))
        .isEqualTo(Fixtures.yaml("{b: unset}"));
    assertThat(response.at("/warnings/0").asText()).startsWith("policy half.broken: ");
  }

  @Test
  void emitWarningReportsPassesToo() throws Exception {
    assertThat(
            mutate(policy("p", "emitWarning: true", label("a", "one")), creation())
                .at("/warnings/0")
                .asText())
        .startsWith("policy p.a: mutated Pod/web");
  }

  @Test
  void aPatchThatTheApiServerWouldRefuseIsNotSent() throws Exception {
    String policy =
        policy(
            "p",
            "failurePolicy: Ignore",
            label("a", "'{{ length(request.object.spec.containers) }}'"));

    JsonNode open =
        response(
            webhook(PolicyEngine.create(), policy)
                .only(FailurePolicy.IGNORE)
                .build()
                .mutate(creation(), soon()));

    assertThat(open.has("patch")).isFalse();
    assertThat(open.at("/warnings/0").asText())
        .contains("`metadata.labels.a` something other than a string");
    assertThat(mutate(policy, creation()).get("allowed").booleanValue()).isFalse();
  }

  @Test
  void theCallersTreeIsNeverChanged() {
    JsonNode pod = POD.deepCopy();
    Decision decision =
        Fixtures.compile(policy("p", "", label("a", "one"))).evaluate(Request.create(pod));

    assertThat(pod).isEqualTo(POD);
    assertThat(decision.patch())
        .isEqualTo(
            Fixtures.yaml("patch: [{op: add, path: /metadata/labels, value: {a: one}}]")
                .get("patch"));
    assertThat(decision.patchedResource().get("spec")).isSameAs(pod.get("spec"));
  }

  @Test
  void theLabelsOfAPodTemplateAreCheckedToo() throws Exception {
    byte[] review =
        review(
            "kind: {group: apps, version: v1, kind: Deployment}, object: {kind: Deployment, spec: {template: {spec: {priority: 1}}}}");

    assertThat(
            mutate(policy("p", "", label("a", "'{{ request.object.spec.priority }}'")), review)
                .at("/status/message")
                .asText())
        .contains("`spec.template.metadata.labels.a` something other than a string");
  }
}
