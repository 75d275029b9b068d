package dev.pratique.kubernetes.internal.webhook;

import static dev.pratique.kubernetes.TestPolicies.DENY;
import static dev.pratique.kubernetes.TestPolicies.in;
import static dev.pratique.kubernetes.TestPolicies.oneRule;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.pratique.FailurePolicy;
import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.TestPolicies;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConfigurationsTest {
  private static final String ALL = "[CONNECT,CREATE,DELETE,UPDATE]";
  private static final String MUTATE =
      "mutate: {patchStrategicMerge: {metadata: {labels: {a: b}}}}";
  private static final String GENERATE =
      "generate: {apiVersion: v1, kind: ConfigMap, name: a, namespace: b, data: {data: {a: b}}}";

  private Optional<Function<Route, String>> tokens = Optional.empty();

  private List<JsonNode> webhooks(boolean mutating, String... policies) {
    return webhooksOf(0, mutating, policies);
  }

  private List<JsonNode> webhooksOf(int configuration, boolean mutating, String... policies) {
    Configurations.Inputs inputs =
        new Configurations.Inputs(
            TestPolicies.compile(policies).policies(),
            new Placements.Digests("0", "0"),
            FakeApiServer.CATALOG,
            FakeApiServer.CATALOG.resources().stream()
                .filter(it -> it.group().equals("kyverno.io"))
                .toList(),
            ConfiguredValues.NONE.scope(Set.of("own")),
            () -> "controller",
            tokens,
            webhook -> true);
    JsonNode all =
        new Configurations("pratique", path -> Trees.object().put("url", path))
            .derive(inputs, mutating)
            .get(configuration)
            .path("webhooks");
    return Lists.newArrayList(all).stream()
        .filter(it -> !path(it).equals(Route.POLICY_CHECK))
        .toList();
  }

  private static String path(JsonNode webhook) {
    return webhook.at("/clientConfig/url").asText();
  }

  private static Route route(JsonNode webhook) {
    return Route.parse(path(webhook)).orElseThrow().route();
  }

  private static String plain(JsonNode list) {
    return list.toString().replace("\"", "");
  }

  private static List<String> rules(JsonNode webhook) {
    return Lists.newArrayList(webhook.path("rules")).stream()
        .map(
            it ->
                String.join(
                    " ",
                    it.at("/apiVersions/0").asText(),
                    plain(it.path("resources")),
                    plain(it.path("operations")),
                    it.path("scope").asText()))
        .toList();
  }

  private static String namespaces(JsonNode webhook) {
    JsonNode expression = webhook.at("/namespaceSelector/matchExpressions/0");
    return expression.path("operator").asText() + " " + plain(expression.path("values"));
  }

  @Test
  void podsBringTheSubresourcesThatChangeContainersAndTheirControllers() {
    String policy =
        oneRule("p", "", "kinds: [Pod]", "validate: {pattern: {spec: {hostPID: false}}}");

    assertThat(webhooks(true, policy)).isEmpty();
    assertThat(rules(webhooks(false, policy).get(0)))
        .containsExactly(
            "v1 [pods,pods/ephemeralcontainers] " + ALL + " Namespaced",
            "v1 [deployments] " + ALL + " Namespaced");
    assertThat(rules(webhooksOf(1, false, policy).get(0)))
        .containsExactly("v1 [pods/resize] " + ALL + " Namespaced");
  }

  @Test
  void aKindThatIsStillToBeDefinedIsCoveredUnderItsLikelyName() {
    assertThat(rules(webhooks(false, oneRule("p", "", "kinds: [Proxy]", DENY)).get(0)))
        .containsExactly("* [proxies] " + ALL + " *");
  }

  @Test
  void operationsAreThoseStatedOrThoseThatCanMatter() {
    String[] policies = {
      oneRule("a", "", "kinds: [Secret]", MUTATE),
      oneRule("b", "", "kinds: [Namespace]", GENERATE),
      oneRule("c", "", "kinds: [Pod/exec], operations: [CONNECT]", DENY),
      oneRule(
          "d",
          "",
          "kinds: [ConfigMap]",
          DENY + ", exclude: {any: [{resources: {operations: [DELETE, CONNECT]}}]}")
    };

    assertThat(rules(webhooks(true, policies).get(0)))
        .containsExactly("v1 [secrets] [CREATE,UPDATE] Namespaced");
    assertThat(rules(webhooks(false, policies).get(0)))
        .containsExactly(
            "v1 [configmaps] [CREATE,UPDATE] Namespaced",
            "v1 [namespaces] [CREATE,UPDATE] *",
            "v1 [pods/exec] [CONNECT] Namespaced");
  }

  @Test
  void aWildcardStaysOneAndWhatCannotBeCalledIsLeftOut() {
    assertThat(
            rules(
                webhooks(
                        true,
                        oneRule("p", "", "kinds: ['*']", MUTATE),
                        oneRule("q", "", "kinds: [Secret]", MUTATE))
                    .get(0)))
        .containsExactly("* [*,pods/ephemeralcontainers] [CREATE,UPDATE] *");
    assertThat(
            rules(
                webhooks(
                        false,
                        oneRule("p", "", "kinds: ['*/*']", DENY),
                        oneRule("q", "", "kinds: ['*/scale']", DENY))
                    .get(0)))
        .containsExactly("* [*/*] " + ALL + " *");
    assertThat(webhooks(false, oneRule("p", "", "kinds: [Wid_get]", DENY))).isEmpty();
    assertThat(
            webhooks(
                false,
                oneRule("p", "admission: false", "kinds: [Secret]", DENY)
                    .replace("background: false", "")))
        .isEmpty();
  }

  @Test
  void aWildcardLeavesOutTheKindsOfPolicyThatNoRuleNames() {
    JsonNode webhook =
        webhooks(
                false,
                oneRule("p", "", "kinds: ['*']", DENY),
                oneRule("q", "", "kinds: [PolicyException]", DENY))
            .get(0);

    assertThat(webhook.at("/matchConditions/0/expression").asText())
        .endsWith(" in [\"kyverno.io/clusterpolicies\",\"kyverno.io/policies\"])");
  }

  @Test
  void failurePoliciesGetWebhooksOfTheirOwnWithTheLongestTimeoutAskedFor() {
    assertThat(
            webhooks(
                true,
                oneRule(
                    "a", "webhookConfiguration: {timeoutSeconds: 25}", "kinds: [Secret]", MUTATE),
                oneRule(
                    "b",
                    "webhookConfiguration: {failurePolicy: Ignore, timeoutSeconds: 3}",
                    "kinds: [ConfigMap]",
                    MUTATE)))
        .map(
            it ->
                String.join(
                    " ",
                    it.path("name").asText(),
                    it.path("failurePolicy").asText(),
                    it.path("timeoutSeconds").asText(),
                    namespaces(it)))
        .containsExactly(
            "mutate.kyverno.svc-fail Fail 25 NotIn [own]",
            "mutate.kyverno.svc-ignore Ignore 10 NotIn [own]");
  }

  @Test
  void namespacedPoliciesAddCallsOnlyInTheirNamespacesAndNoRequestIsSentTwice() {
    String secrets = oneRule("p", "", "kinds: [ConfigMap, Secret]", DENY);
    List<JsonNode> webhooks =
        webhooks(
            false,
            oneRule("p", "", "kinds: [ConfigMap]", DENY),
            in("covered", oneRule("p", "", "kinds: [ConfigMap]", DENY)),
            in("a", secrets),
            in("b", secrets),
            in("own", secrets),
            in(
                "greedy",
                oneRule("p", "webhookConfiguration: {timeoutSeconds: 30}", "kinds: ['*']", DENY)));

    assertThat(webhooks)
        .map(ConfigurationsTest::namespaces)
        .containsExactly("NotIn [own]", "In [greedy]");
    assertThat(webhooks).map(it -> it.path("timeoutSeconds").asInt()).containsExactly(10, 30);
    assertThat(webhooks).map(it -> it.path("name").asText()).doesNotHaveDuplicates();
    assertThat(rules(webhooks.get(0)))
        .containsExactly("v1 [configmaps,secrets] " + ALL + " Namespaced");
    assertThat(webhooks.get(0).at("/matchConditions/0/expression").asText())
        .contains("\"CREATE /secrets/\":[\"a\",\"b\"]")
        .doesNotContain("configmaps");
    assertThat(webhooks(false, in("a", secrets), in("b", secrets)))
        .map(ConfigurationsTest::namespaces)
        .containsExactly("In [a,b]");
    assertThat(rules(webhooks.get(1)))
        .allMatch(rule -> rule.endsWith("Namespaced"))
        .anyMatch(rule -> rule.contains("secrets"))
        .noneMatch(
            rule ->
                rule.contains("configmaps")
                    || rule.contains("policies")
                    || rule.contains("namespaces"));
  }

  @Test
  void aTenantsConditionsReachTheApiServerOnlyIfTheyAreShortAndHoldForAllItsPolicies() {
    String conditions =
        "webhookConfiguration: {matchConditions: [{name: c, expression: \"object.kind != '%s'\"}]}";
    BiFunction<String, String, String> policy =
        (namespace, kind) ->
            in(namespace, oneRule("p", conditions.formatted(kind), "kinds: [Secret]", DENY));

    assertThat(
            webhooks(
                false,
                policy.apply("a", "x"),
                policy.apply("b", "x".repeat(3_000)),
                policy.apply("c", "x"),
                in("c", oneRule("q", "", "kinds: [Secret]", DENY))))
        .map(it -> namespaces(it) + " " + it.path("matchConditions").size())
        .containsExactly("In [a] 2", "In [b,c] 0");
  }

  @Test
  void aRuleForOneVersionGetsTheOthersConvertedWhateverOtherPoliciesName() {
    String pinned = oneRule("pinned", "", "kinds: [autoscaling/v2/HorizontalPodAutoscaler]", DENY);
    String other = oneRule("other", "", "kinds: [HorizontalPodAutoscaler]", DENY);
    List<JsonNode> webhooks = webhooks(false, pinned, other);

    assertThat(webhooks)
        .map(it -> it.findValues("apiVersions").toString())
        .containsExactly("[[\"v1\"], [\"v2\"]]", "[[\"v2\"]]");
    assertThat(webhooks.get(1).at("/matchConditions/0/expression").asText())
        .endsWith(" in [\"autoscaling/v2\"])");
    assertThat(TestPolicies.compile(pinned, other).policies())
        .filteredOn(route(webhooks.get(1))::serves)
        .map(Policy::name)
        .containsExactly("pinned");
  }

  @Test
  void changesAreTakenOnOnlyByWebhooksThatFailOpen() {
    tokens = Optional.of(route -> route.failsOpen() ? "aa" : "bb");
    String[] policies = {
      oneRule("a", "", "kinds: [Namespace]", GENERATE), oneRule("b", "", "kinds: [Secret]", DENY)
    };
    List<Rule> rules =
        TestPolicies.compile(policies).policies().stream().map(it -> it.rules().get(0)).toList();
    List<JsonNode> webhooks = webhooks(false, policies);

    assertThat(webhooks)
        .map(
            it ->
                it.path("failurePolicy").asText() + " " + path(it) + " " + it.path("rules").size())
        .containsExactly(
            "Fail /validate/fail/key/bb/family/base/placed/0-0 2",
            "Ignore /validate/fail/key/aa/changes/family/base/placed/0-0 1");
    assertThat(rules)
        .map(it -> route(webhooks.get(0)).followsUp(it, Route.Place.USUAL))
        .containsExactly(false, true);
    assertThat(rules)
        .map(it -> route(webhooks.get(1)).followsUp(it, Route.Place.USUAL))
        .containsExactly(true, false);
  }

  @Test
  void tooManyTenantsForOneConfigurationShareAWebhook() {
    List<String> kinds =
        List.of(
            "Pod",
            "Secret",
            "ConfigMap",
            "Deployment",
            "Pod/exec",
            "Deployment/scale",
            "PolicyReport");
    String[] policies = new String[127 * 20];
    for (int i = 0; i < policies.length; i++) {
      int chosen = i / 20 + 1;
      List<String> some =
          IntStream.range(0, 7)
              .filter(bit -> (chosen >> bit) % 2 == 1)
              .mapToObj(kinds::get)
              .toList();
      policies[i] =
          in(
              "tenant-" + i,
              oneRule(
                  "p",
                  "webhookConfiguration: {timeoutSeconds: %s}".formatted(11 + i % 20),
                  "kinds: " + some,
                  DENY));
    }

    assertThat(webhooks(false, policies))
        .singleElement()
        .satisfies(
            it ->
                assertThat(it.at("/namespaceSelector/matchExpressions/0/values"))
                    .hasSize(policies.length));
  }

  @Test
  void aRouteIsFoundAgainByItsPathAndHasADnsName() {
    Route route =
        new Route(
            true,
            FailurePolicy.IGNORE,
            true,
            "vpol",
            new Conversion("", "events", "event", "ab"),
            "long".repeat(15));

    assertThat(Route.parse(route.path("0f", null))).contains(new Route.Call(route, "0f", null));
    assertThat(route.name().split("\\.")).allMatch(ResourceNames::isDnsLabel);
    assertThat(route.path("0f", null).substring(1).split("/")).allMatch(ResourceNames::isDnsName);
    assertThat(Route.parse("/mutate/ignored")).isEmpty();
  }
}
