package dev.pratique;

import static dev.pratique.Reviews.creation;
import static dev.pratique.Reviews.policy;
import static dev.pratique.Reviews.response;
import static dev.pratique.Reviews.review;
import static dev.pratique.Reviews.soon;
import static dev.pratique.Reviews.webhook;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.spi.Lookup;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The requests that are admitted without being evaluated. */
class AdmissionExclusionTest {
  private static boolean excluded(UnaryOperator<AdmissionWebhook.Builder> settings, byte[] review)
      throws Exception {
    PolicyEngine engine =
        PolicyEngine.builder()
            .roles(
                (user, deadline) ->
                    Lookup.found(
                        user.withRoles(List.of("shop:edit")).withClusterRoles(List.of("view"))))
            .build();
    String denyAll =
        policy(
            "p",
            "validationFailureAction: Enforce",
            "name: r, match: {resources: {kinds: ['*/*']}}, validate: {deny: {}}");
    AdmissionWebhook.Answer answer =
        settings.apply(webhook(engine, denyAll)).build().validate(review, soon());
    assertThat(answer.decision().isEmpty()).isEqualTo(answer.allowed());
    return response(answer).get("allowed").booleanValue();
  }

  @Test
  void nothingIsExcludedByDefault() throws Exception {
    assertThat(
            excluded(
                builder -> builder,
                review(
                    "namespace: kube-system, userInfo: {username: kubelet, groups: ['system:nodes']}")))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[Event,*,*] [*,shop,*]|true",
        "[Pod,*,w*]|true",
        "[Pod,bank,*]|false",
        "[Pod/binding,*,*]|false",
        "[*/*,sh?p,*]|true"
      })
  void resourceFilters(String filters, boolean expected) throws Exception {
    assertThat(excluded(builder -> builder.resourceFilters(filters), creation()))
        .isEqualTo(expected);
  }

  @Test
  void aFilterOnANamespaceCoversTheNamespaceItself() throws Exception {
    byte[] review =
        review(
            "kind: {group: '', version: v1, kind: Namespace}, name: shop, object: {metadata: {name: shop}}");
    assertThat(excluded(builder -> builder.resourceFilters("[*,shop,*]"), review)).isTrue();
    assertThat(excluded(builder -> builder.resourceFilters("[*,bank,*]"), review)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Pod,*,*", "[Pod,*]", "[Pod,*,*"})
  void aMalformedFilterIsRefused(String filters) {
    assertThatThrownBy(() -> AdmissionWebhook.builder(() -> null).resourceFilters(filters))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("[kind,namespace,name]");
  }

  @Test
  void usersGroupsAndRoles() throws Exception {
    assertThat(excluded(builder -> builder.excludeUsers(List.of("al*")), creation())).isTrue();
    assertThat(excluded(builder -> builder.excludeUsers(List.of("bob")), creation())).isFalse();
    assertThat(excluded(builder -> builder.excludeGroups(List.of("developers")), creation()))
        .isTrue();
    assertThat(excluded(builder -> builder.excludeRoles(List.of("shop:*")), creation())).isTrue();
    assertThat(excluded(builder -> builder.excludeClusterRoles(List.of("view")), creation()))
        .isTrue();
  }

  @Test
  void aNegatedEntryWins() throws Exception {
    assertThat(
            excluded(
                builder ->
                    builder.excludeGroups(List.of("developers")).excludeUsers(List.of("!alice")),
                creation()))
        .isFalse();
  }

  @Test
  void kyvernosOwnBookkeepingAlwaysPasses() throws Exception {
    assertThat(
            excluded(
                builder -> builder,
                review("kind: {group: kyverno.io, version: v2, kind: UpdateRequest}")))
        .isTrue();
    assertThat(
            excluded(
                builder -> builder,
                review("kind: {group: example.com, version: v2, kind: UpdateRequest}")))
        .isFalse();
  }
}
