package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.patch.JsonPatch;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Collectors;

/** Builds AdmissionReviews as the API server sends them, and reads the answers. */
final class Reviews {
  static final String UID = "7f3c";
  static final JsonNode POD = Fixtures.pod("containers: [{name: app, image: 'app:1'}]");

  private Reviews() {}

  static Deadline soon() {
    return Deadline.after(Duration.ofMinutes(1));
  }

  /** Returns the creation of {@link #POD} by alice, with some fields of the request replaced. */
  static byte[] review(String overrides) {
    ObjectNode request =
        (ObjectNode)
            Fixtures.yaml(
                """
        uid: 7f3c
        kind: {group: '', version: v1, kind: Pod}
        resource: {group: '', version: v1, resource: pods}
        name: web
        namespace: shop
        operation: CREATE
        userInfo: {username: alice, groups: [developers, 'system:authenticated']}
        dryRun: false
        """);
    request.set("object", POD);
    request.setAll((ObjectNode) Fixtures.yaml("{" + overrides + "}"));
    return JsonText.bytes(
        Json.object()
            .put("apiVersion", "admission.k8s.io/v1")
            .put("kind", "AdmissionReview")
            .set("request", request));
  }

  static byte[] creation() {
    return review("dryRun: false");
  }

  static byte[] update(JsonNode old) {
    return review("operation: UPDATE, oldObject: " + old);
  }

  static byte[] delete() {
    return review("operation: DELETE, object: null, oldObject: " + POD);
  }

  /** Returns the response, having checked all that the API server demands of one. */
  static JsonNode response(AdmissionWebhook.Answer answer, String uid) {
    JsonNode review = JsonText.parse(answer.body(), Limits.defaults());
    JsonNode response = review.path("response");
    assertThat(review.path("apiVersion").asText()).isEqualTo("admission.k8s.io/v1");
    assertThat(review.path("kind").asText()).isEqualTo("AdmissionReview");
    assertThat(response.path("uid").asText()).isEqualTo(uid);
    assertThat(response.path("allowed")).isEqualTo(BooleanNode.valueOf(answer.allowed()));
    assertThat(response.has("patch")).isEqualTo(response.has("patchType"));
    assertThat(response.at("/status/message").asText().isEmpty()).isEqualTo(answer.allowed());
    assertThat(Json.texts(response.path("warnings"))).noneMatch(warning -> warning.contains("\n"));
    return response;
  }

  static JsonNode response(AdmissionWebhook.Answer answer) {
    return response(answer, UID);
  }

  /** Applies the response's patch as the API server would. */
  static JsonNode patched(JsonNode object, JsonNode response) {
    if (!response.has("patch")) {
      return object;
    }
    JsonNode patch =
        JsonText.parse(
            Base64.getDecoder().decode(response.get("patch").asText()), Limits.defaults());
    return JsonPatch.of(patch)
        .apply(object, JsonPatch.Dialect.API_SERVER, Budget.of(Limits.defaults()));
  }

  /**
   * Returns a ClusterPolicy with these further fields of its spec and these rules, which match Pods
   * unless they say otherwise.
   */
  static String policy(String name, String specFields, String... rules) {
    String list =
        Arrays.stream(rules)
            .map(
                rule ->
                    "{"
                        + (rule.contains("match:") ? "" : "match: {resources: {kinds: [Pod]}}, ")
                        + rule
                        + "}")
            .collect(Collectors.joining(", "));
    return "---\n{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: %s}, spec: {background: false, rules: [%s], %s}}\n"
        .formatted(name, list, specFields);
  }

  static AdmissionWebhook.Builder webhook(PolicyEngine engine, String policies) {
    PolicySet set = Fixtures.compile(engine, policies);
    return AdmissionWebhook.builder(() -> set);
  }

  static AdmissionWebhook webhook(String policies) {
    return webhook(PolicyEngine.create(), policies).build();
  }
}
