package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class YieldingFiltersTest {
  private static final RequestExclusions EXCLUSIONS =
      RequestExclusions.none()
          .withResourceFilters("[*,kube-system,*]")
          .withYieldingFilters("[apps/*/ReplicaSet,*,*]");
  private static final String REPLICA_SET =
      "kind: {group: apps, version: v1, kind: ReplicaSet},"
          + " resource: {group: apps, version: v1, resource: replicasets}";

  private static String denying(String kind) {
    return Reviews.policy(
        kind.toLowerCase(Locale.ROOT).replace("*", "any"),
        "validationFailureAction: Enforce",
        "name: r, match: {resources: {kinds: ['" + kind + "']}}, validate: {deny: {}}");
  }

  private static Optional<List<String>> asked(String policies, String request) throws Exception {
    return Reviews.webhook(PolicyEngine.create(), policies)
        .exclusions(() -> EXCLUSIONS)
        .build()
        .validate(Reviews.review(request), Reviews.soon())
        .decision()
        .map(
            decision -> decision.results().stream().map(result -> result.policy().name()).toList());
  }

  @Test
  void onlyARuleThatNamesTheKindItselfGetsPast() throws Exception {
    String indirect = denying("Pod") + denying("*");

    assertThat(asked(indirect, REPLICA_SET)).isEmpty();
    assertThat(asked(indirect + denying("ReplicaSet"), REPLICA_SET))
        .contains(List.of("replicaset"));
  }

  @Test
  void anOrdinaryFilterYieldsToNothing() throws Exception {
    assertThat(asked(denying("ReplicaSet"), REPLICA_SET + ", namespace: kube-system")).isEmpty();
  }

  @Test
  void aStoredResourceIsFilteredAlikeAndAKindOfAnotherGroupIsNot() {
    Rule named = Fixtures.compile(denying("ReplicaSet")).policies().get(0).rules().get(0);
    Rule any = Fixtures.compile(denying("*")).policies().get(0).rules().get(0);
    ApiResource builtIn = ApiResource.namespaced("apps/v1", "ReplicaSet", "replicasets");
    ApiResource custom = ApiResource.namespaced("example.com/v1", "ReplicaSet", "replicasets");

    assertThat(EXCLUSIONS.filters(any, builtIn, "", "shop", "web")).isTrue();
    assertThat(EXCLUSIONS.filters(any, custom, "", "shop", "web")).isFalse();
    assertThat(EXCLUSIONS.filters(named, builtIn, "", "shop", "web")).isFalse();
    assertThat(EXCLUSIONS.filters(named, builtIn, "", "kube-system", "web")).isTrue();
  }
}
