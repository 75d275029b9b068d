package dev.pratique.kubernetes.internal.webhook;

import static dev.pratique.kubernetes.TestWorkplace.clusterPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.FailurePolicy;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ConfigurationsTest {
  private static final String VALIDATE = "validate: {deny: {}}";
  private static final String MUTATE =
      "mutate: {patchStrategicMerge: {metadata: {labels: {a: b}}}}";

  private static String policy(String name, String settings, String match, String body) {
    return clusterPolicy(
        name,
        "background: false\n%s\nrules:\n- {name: r, match: {any: [{resources: {%s}}]}, %s}"
            .formatted(settings, match, body));
  }

  private static JsonNode webhooks(boolean mutating, String... policies) {
    PolicySet set =
        PolicyEngine.create().compile(Manifests.text(String.join("---\n", policies))).orElseThrow();
    return new Configurations(
            "pratique", path -> Trees.object().put("url", path), Set.of("own"), false)
        .derive(set, FakeApiServer.CATALOG, mutating)
        .path("webhooks");
  }

  private static List<String> rules(JsonNode webhook) {
    List<String> rules = new ArrayList<>();
    webhook
        .path("rules")
        .forEach(
            rule ->
                rules.add(
                    rule.at("/resources/0").asText()
                        + " "
                        + rule.path("operations").toString().replace("\"", "")));
    return rules;
  }

  @Test
  void podsBringEphemeralContainersAndTheirControllers() {
    String policy =
        policy("p", "", "kinds: [Pod]", "validate: {pattern: {spec: {hostPID: false}}}");

    assertThat(webhooks(true, policy)).isEmpty();
    assertThat(rules(webhooks(false, policy).get(0)))
        .containsExactly(
            "pods [CREATE,UPDATE,DELETE,CONNECT]",
            "pods/ephemeralcontainers [CREATE,UPDATE,DELETE,CONNECT]",
            "deployments [CREATE,UPDATE,DELETE,CONNECT]");
  }

  @Test
  void operationsAreThoseStatedOrThoseThatCanMatter() {
    String generate =
        "generate: {apiVersion: v1, kind: ConfigMap, name: a, namespace: b, data: {data: {a: b}}}";
    String[] policies = {
      policy("a", "", "kinds: [Secret]", MUTATE),
      policy("b", "", "kinds: [Namespace]", generate),
      policy("c", "", "kinds: [Pod/exec], operations: [CONNECT]", VALIDATE),
      policy(
          "d",
          "",
          "kinds: [ConfigMap]",
          VALIDATE + ", exclude: {any: [{resources: {operations: [DELETE, CONNECT]}}]}")
    };

    assertThat(rules(webhooks(true, policies).get(0))).containsExactly("secrets [CREATE,UPDATE]");
    assertThat(rules(webhooks(false, policies).get(0)))
        .containsExactly(
            "configmaps [CREATE,UPDATE]", "namespaces [CREATE,UPDATE]", "pods/exec [CONNECT]");
  }

  @Test
  void aWildcardStaysOneAndWhatCannotBeCalledIsLeftOut() {
    assertThat(rules(webhooks(true, policy("p", "", "kinds: ['*']", MUTATE)).get(0)))
        .containsExactly("* [CREATE,UPDATE]");
    assertThat(webhooks(false, policy("p", "", "kinds: [Widget]", VALIDATE))).isEmpty();
    assertThat(
            webhooks(
                false,
                policy("p", "admission: false", "kinds: [Secret]", VALIDATE)
                    .replace("background: false", "")))
        .isEmpty();
  }

  @Test
  void failurePoliciesGetWebhooksOfTheirOwnWithTheLongestTimeoutAskedFor() {
    JsonNode webhooks =
        webhooks(
            true,
            policy("a", "webhookConfiguration: {timeoutSeconds: 25}", "kinds: [Secret]", MUTATE),
            policy(
                "b",
                "webhookConfiguration: {failurePolicy: Ignore, timeoutSeconds: 3}",
                "kinds: [ConfigMap]",
                MUTATE));

    assertThat(webhooks)
        .map(
            it ->
                String.join(
                    " ",
                    it.path("name").asText(),
                    it.path("failurePolicy").asText(),
                    it.path("timeoutSeconds").asText(),
                    it.at("/clientConfig/url").asText(),
                    rules(it).get(0)))
        .containsExactly(
            "mutate.kyverno.svc-fail Fail 25 /mutate/fail secrets [CREATE,UPDATE]",
            "mutate.kyverno.svc-ignore Ignore 10 /mutate/ignore configmaps [CREATE,UPDATE]");
    assertThat(webhooks.findValues("values")).hasToString("[[\"own\"], [\"own\"]]");
  }

  @Test
  void aRouteIsFoundAgainByItsPathAndHasADnsName() {
    Route route = new Route(true, FailurePolicy.IGNORE, "shop/" + "long".repeat(15));

    assertThat(Route.parse(route.path())).contains(route);
    assertThat(route.name().split("\\.")).allMatch(label -> label.matches("[a-z0-9-]{1,63}"));
    assertThat(Route.parse("/mutate/ignored")).isEmpty();
  }
}
