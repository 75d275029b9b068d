package dev.pratique.kubernetes;

import static dev.pratique.kubernetes.TestPolicies.DENY;
import static dev.pratique.kubernetes.TestPolicies.oneRule;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.webhook.ConfiguredValues;
import org.junit.jupiter.api.Test;

class ExclusionsTest {
  @Test
  void aSettingThatIsNotSupportedIsRefusedLikeOneThatCannotBeRead() {
    String key = "enableDefaultRegistryMutation";
    ConfiguredValues on =
        ConfiguredValues.NONE.updatedBy(FakeApiServer.yaml("data: {" + key + ": 'true'}"));
    assertThat(on.updatedBy(FakeApiServer.yaml("data: {" + key + ": 'false'}")).get(key))
        .contains("true");
  }

  private static final Exclusions DEFAULTS = Exclusions.forControllerIn("pratique");

  private static boolean covers(
      Exclusions exclusions, String named, String apiVersion, String kind) {
    Rule rule =
        TestPolicies.compile(oneRule("p", "", "kinds: ['" + named + "']", DENY))
            .policies()
            .get(0)
            .rules()
            .get(0);
    String resource =
        "{apiVersion: %s, kind: %s, metadata: {namespace: shop, name: a}}"
            .formatted(apiVersion, kind);
    return exclusions.covers(FakeApiServer.yaml(resource), rule, FakeApiServer.CATALOG);
  }

  @Test
  void theDefaultFiltersHaveGroupsAndYieldToARuleThatNamesTheKind() {
    assertThat(covers(DEFAULTS, "*", "v1", "Node")).isTrue();
    assertThat(covers(DEFAULTS, "*", "apps/v1", "ReplicaSet")).isTrue();
    assertThat(covers(DEFAULTS, "*", "example.com/v1", "Binding")).isFalse();
    assertThat(covers(DEFAULTS, "Node", "v1", "Node")).isFalse();
    assertThat(covers(DEFAULTS.withResourceFilters("[Node,*,*]"), "Node", "v1", "Node")).isTrue();
  }

  @Test
  void theConfigMapIsFollowedAndAValueThatCannotBeReadChangesNothing() {
    try (FakeApiServer server = new FakeApiServer();
        Cluster cluster = Cluster.open(server.client());
        LiveConfiguration configuration = LiveConfiguration.watch(cluster, "pratique", "kyverno")) {
      Exclusions exclusions = DEFAULTS.following(configuration);
      Resources resources = server.connect().resources();
      Ref map = new Ref("v1", "ConfigMap", "pratique", "kyverno");
      assertThat(covers(exclusions, "Secret", "v1", "Secret")).isFalse();

      resources.create(
          FakeApiServer.yaml(
              """
          apiVersion: v1
          kind: ConfigMap
          metadata: {namespace: pratique, name: kyverno}
          data:
            resourceFilters: "[Secret,shop,*]"
            webhooks: '{"objectSelector": {"matchLabels": {"a": "b"}}}'
          """));
      Eventually.holds("the filter", () -> covers(exclusions, "Secret", "v1", "Secret"));
      assertThat(covers(exclusions, "*", "v1", "Node")).isFalse();

      resources.merge(
          map,
          "",
          FakeApiServer.yaml(
              "data: {resourceFilters: '[Secret', webhooks: '{', defaultRegistry: example.com}"));
      Eventually.holds("the registry", () -> configuration.defaultRegistry().equals("example.com"));
      assertThat(covers(exclusions, "Secret", "v1", "Secret")).isTrue();
      assertThat(exclusions.webhookScope().orElseThrow().objectSelector())
          .hasToString("{\"matchLabels\":{\"a\":\"b\"}}");

      resources.delete(map);
      Eventually.holds("the defaults", () -> configuration.defaultRegistry().equals("docker.io"));
      assertThat(covers(exclusions, "Secret", "v1", "Secret")).isFalse();
    }
  }
}
