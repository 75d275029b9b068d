package dev.pratique;

import static dev.pratique.Reviews.creation;
import static dev.pratique.Reviews.policy;
import static dev.pratique.Reviews.response;
import static dev.pratique.Reviews.review;
import static dev.pratique.Reviews.soon;
import static dev.pratique.Reviews.webhook;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.spi.ApiResource;
import dev.pratique.spi.Lookup;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Malformed reviews, exclusions that come close, and denials by several kinds of policy. */
class AdmissionEdgesTest {
  private static final String DENY =
      policy("p", "validationFailureAction: Enforce", "name: r, validate: {deny: {}}");
  private static final String RED =
      "---\n{apiVersion: example.com/v1, kind: ColourPolicy, metadata: {name: palette}, spec: {allowed: [red]}}\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kind: {version: v1}                  | `request.kind` is missing
          namespace: [shop]                    | `request.namespace` is not a string
          operation: PATCH                     | `request.operation` is not CREATE
          object: []                           | `request.object` is missing or no object
          operation: UPDATE, oldObject: null   | `request.oldObject` is missing or no object
          """)
  void aMalformedRequestIsRefusedByItsField(String fields, String reason) throws Exception {
    AdmissionWebhook.Answer answer = webhook(DENY).validate(review(fields), soon());

    assertThat(answer.uid()).isEqualTo(Reviews.UID);
    assertThat(response(answer).at("/status/code").asInt()).isEqualTo(400);
    assertThat(response(answer).at("/status/message").asText()).contains(reason);
  }

  @Test
  void aReviewWithoutARequestSaysSo() {
    assertThatThrownBy(() -> Request.fromReview("{kind: AdmissionReview}"))
        .hasMessageContaining("`request` is missing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"request\": \"a\"}", "\"a\"", "{} {\"uid\": \"a\"}"})
  void onlyTheRequestsOwnUidIsAnswered(String body) {
    assertThatThrownBy(() -> webhook(DENY).validate(body.getBytes(UTF_8), soon()))
        .isInstanceOf(MalformedReviewException.class)
        .hasMessage("the body has no `request.uid`");
  }

  @Test
  void aBodyThatIsNoJsonIsRefusedInOneLine() {
    assertThatThrownBy(() -> webhook(DENY).validate("{]".getBytes(UTF_8), soon()))
        .hasMessageStartingWith("the body is not JSON: ")
        .hasMessageNotContaining("\n");
  }

  @ParameterizedTest
  @CsvSource({"al* !bob, true", "al* !alice, false", "al* xalice, true", "!bob, false"})
  void onlyANegatedEntryThatNamesTheSenderTakesAnExclusionBack(String users, boolean admitted)
      throws Exception {
    AdmissionWebhook webhook =
        webhook(PolicyEngine.create(), DENY).excludeUsers(List.of(users.split(" "))).build();

    assertThat(webhook.validate(creation(), soon()).allowed()).isEqualTo(admitted);
  }

  @Test
  void aNegatedEntryExcludesNobodyOfThatName() throws Exception {
    AdmissionWebhook webhook =
        webhook(PolicyEngine.create(), DENY).excludeUsers(List.of("!bob")).build();

    assertThat(webhook.validate(review("userInfo: {username: '!bob'}"), soon()).allowed())
        .isFalse();
  }

  @Test
  void rolesAreLookedUpIfAnEntryIsAboutThemAndOnlyThen() throws Exception {
    AtomicInteger lookups = new AtomicInteger();
    PolicyEngine engine =
        PolicyEngine.builder()
            .roles(
                (user, deadline) -> {
                  lookups.incrementAndGet();
                  return Lookup.found(user.withClusterRoles(List.of("view")));
                })
            .build();
    AdmissionWebhook.Builder builder = webhook(engine, DENY).excludeUsers(List.of("alice"));
    assertThat(builder.build().validate(creation(), soon()).allowed()).isTrue();
    assertThat(lookups).hasValue(0);

    builder.excludeClusterRoles(List.of("!view"));

    assertThat(builder.build().validate(creation(), soon()).allowed()).isFalse();
  }

  @Test
  void exclusionsFromASupplierCountFromTheNextRequest() throws Exception {
    AtomicReference<RequestExclusions> current = new AtomicReference<>(RequestExclusions.none());
    AdmissionWebhook webhook =
        webhook(PolicyEngine.create(), DENY).exclusions(current::get).build();
    assertThat(webhook.validate(creation(), soon()).allowed()).isFalse();

    current.set(current.get().withResourceFilters("[Pod,shop,*]"));

    assertThat(webhook.validate(creation(), soon()).allowed()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"kube-system, true", "leases, true", "shop, false"})
  void withoutARuleBothKindsOfFilterCover(String namespace, boolean expected) {
    RequestExclusions exclusions =
        RequestExclusions.none()
            .withResourceFilters("[*,kube-system,*]")
            .withYieldingFilters("[*,leases,*]");

    assertThat(exclusions.filters(ApiResource.namespaced("v1", "Pod", "pods"), "", namespace, "a"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "'', ResourceQuota, all",
    "'', LimitRange, all",
    "'', ConfigMap, all own",
    "example.com, ResourceQuota, all own"
  })
  void aTenantsPolicyChecksButDoesNotMutateWhatLimitsItsNamespace(
      String group, String kind, String mutating) throws Exception {
    String match = "match: {resources: {kinds: [" + kind + "]}}, ";
    String label = match + "mutate: {patchStrategicMerge: {metadata: {labels: {%s: a}}}}";
    String policies =
        policy("all", "", "name: r, " + label.formatted("all"))
            + policy("unwanted", "", "name: skipped, " + label.formatted("unwanted"))
            + policy(
                    "own, namespace: shop",
                    "validationFailureAction: Enforce",
                    "name: r, " + label.formatted("own"),
                    "name: check, " + match + "validate: {pattern: {kind: '*'}}")
                .replace("ClusterPolicy", "Policy");
    byte[] review =
        review(
            "kind: {group: '%s', version: v1, kind: %s}, resource: {group: '%1$s', version: v1, resource: things}, object: {kind: %2$s, metadata: {name: web, namespace: shop}}"
                .formatted(group, kind));

    Decision decision =
        webhook(PolicyEngine.create(), policies)
            .options(EvaluationOptions.defaults().withRules(rule -> !rule.name().equals("skipped")))
            .build()
            .mutateAndValidate(review, soon())
            .decision()
            .orElseThrow();

    assertThat(decision.patchedResource().at("/metadata/labels").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder(mutating.split(" "));
    assertThat(decision.results()).anyMatch(result -> result.rule().name().equals("check"));
  }

  @Test
  void aMutationMayLeaveLabelsThatAreNoMapButNotMakeThem() throws Exception {
    String patch =
        "name: r, mutate: {patchesJson6902: '[{\"op\": \"add\", \"path\": \"%s\", \"value\": \"b\"}]'}";
    byte[] odd = review("object: {kind: Pod, metadata: {name: web, labels: a}}");

    JsonNode left =
        response(webhook(policy("p", "", patch.formatted("/note"))).mutate(odd, soon()));
    JsonNode made =
        response(webhook(policy("p", "", patch.formatted("/metadata/labels"))).mutate(odd, soon()));

    assertThat(left.has("patch")).isTrue();
    assertThat(made.at("/status/message").asText())
        .endsWith("the mutation makes `metadata.labels` something other than a map");
  }

  private static String denial(String policies, String colour) {
    return Fixtures.compile(policies)
        .evaluate(
            Request.create(
                "{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {colour: %s}}}"
                    .formatted(colour)))
        .denialMessage()
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "z"})
  void aDenialHasItsParagraphFirstAndNothingOfAKindThatDidNotDeny(String name) {
    String deny = DENY.replace("{name: p}", "{name: " + name + "}");
    String passing = deny.replace("deny: {}", "pattern: {kind: Pod}");

    assertThat(denial(deny + RED, "blue"))
        .isEqualTo(denial(deny, "blue") + "palette dislikes blue");
    assertThat(denial(passing + RED, "blue")).isEqualTo("palette dislikes blue");
  }
}
