package dev.pratique.testkit;

import static dev.pratique.testing.Samples.QUOTA;
import static dev.pratique.testing.Samples.TEAM;
import static dev.pratique.testing.Samples.TIER;
import static dev.pratique.testing.Samples.pod;
import static dev.pratique.testing.Samples.policy;
import static dev.pratique.testkit.PolicyAssertions.assertThat;
import static dev.pratique.testkit.Testers.tester;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifests;
import dev.pratique.Request;
import dev.pratique.User;
import dev.pratique.image.InMemoryRegistry;
import dev.pratique.spi.JmesPathFunction;
import dev.pratique.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PolicyTesterTest {
  private static final String POD = pod("web", "");

  /** A caller's own model of a resource. */
  public record Model(String apiVersion, String kind, Map<String, Object> metadata) {}

  /** Returns a tester whose rule always fails, with a message that shows what it was given. */
  private static PolicyTester.Builder echo(String kind, String context, String message) {
    return PolicyTester.builder(
        Manifests.text(
            policy(
                "p",
                kind,
                "context: ["
                    + context
                    + "]\nvalidate: {allowExistingViolations: false, message: \""
                    + message
                    + "\", deny: {}}")));
  }

  @Test
  void buildsEachOperationAsAUser() {
    PolicyTester tester =
        echo("Pod", "", "{{ request.operation }} by {{ request.userInfo.username }}")
            .build()
            .as(User.named("dana"));
    assertThat(tester.create(POD)).failsRule("r").withMessage("CREATE by dana");
    assertThat(tester.update(POD, pod("web", "a: b"))).failsRule("r").withMessage("UPDATE by dana");
    assertThat(tester.delete(POD)).failsRule("r").withMessage("DELETE by dana");
    assertThat(tester.evaluate(Request.create(POD).withUser(User.named("kim"))))
        .failsRule("r")
        .withMessage("CREATE by kim");
  }

  @Test
  void connectsToAResource() {
    PolicyTester tester =
        echo(
                "Pod/exec",
                "",
                "{{ request.object.command[0] }} in {{ request.namespace }}/{{ request.name }}")
            .build();
    assertThat(tester.connect(POD, "exec", "{apiVersion: v1, kind: PodExecOptions, command: [sh]}"))
        .failsRule("r")
        .withMessage("sh in shop/web");
    assertThat(tester.connect(POD, "attach", "{apiVersion: v1, kind: PodAttachOptions}"))
        .doesNotMatchRule("r");
  }

  @Test
  void takesFilesAndObjects(@TempDir Path folder) throws IOException {
    PolicyTester tester = tester(policy("team", "Pod", TEAM));
    assertThat(tester.create(Files.writeString(folder.resolve("pod.yaml"), POD))).failsRule("r");
    assertThat(
            tester.create(
                new Model("v1", "Pod", Map.of("name", "web", "labels", Map.of("team", "a")))))
        .passes();
  }

  @Test
  void servesFixturesAndLetsOneTestChangeThem() {
    String context =
        """
        {name: cm, configMap: {namespace: shop, name: limits}}, {name: pods, apiCall: {urlPath: /api/v1/pods, jmesPath: 'items[0].name'}},
          {name: owner, apiCall: {service: {url: 'https://owners.example/web'}}}, {name: zone, globalReference: {name: zones}}""";
    PolicyTester tester =
        echo(
                "Pod",
                context,
                "{{ cm.data.max }} {{ pods }} {{ owner.name }} {{ zone[0] }} {{ time_now_utc() }}")
            .configMap("shop", "limits", Map.of("max", "3"))
            .apiAnswer("/api/v1/pods", "{kind: PodList, items: [{name: first}]}")
            .serviceAnswer("https://owners.example/web", Map.of("name", "dana"))
            .globalContext("zones", List.of("north"))
            .now(Instant.parse("2030-01-02T03:04:05Z"))
            .build();
    assertThat(
            tester
                .withFixtures(fixtures -> fixtures.configMap("shop", "limits", Map.of("max", "4")))
                .create(POD))
        .failsRule("r")
        .withMessageContaining("4 first");
    assertThat(tester.coverage().percent()).isEqualTo(100);
    assertThat(tester.create(POD))
        .failsRule("r")
        .withMessage("3 first dana north 2030-01-02T03:04:05Z");
  }

  @Test
  void servesNamespacesToSelectors() {
    PolicyTester tester =
        tester(
            policy("team", "Pod", TEAM)
                .replace(
                    "kinds: [Pod]", "kinds: [Pod], namespaceSelector: {matchLabels: {env: prod}}"));
    assertThat(
            tester
                .withFixtures(fixtures -> fixtures.namespace("shop", Map.of("env", "prod")))
                .create(POD))
        .failsRule("r");
    assertThat(tester.withFixtures(fixtures -> fixtures.namespace("shop", Map.of())).create(POD))
        .doesNotMatchRule("r");
  }

  @Test
  void takesTheCallersEngineSettings() {
    InMemoryRegistry registry = InMemoryRegistry.create();
    registry.push("registry.example/app:1", "{\"config\": {\"User\": \"app\"}}");
    PolicyTester tester =
        echo(
                "Pod",
                "{name: image, imageRegistry: {reference: 'registry.example/app:1'}}",
                "{{ shout(image.configData.config.User) }}")
            .engine(engine -> engine.extension(registry.settings()))
            .engine(
                engine ->
                    engine.function(
                        JmesPathFunction.of(
                            "shout",
                            1,
                            arguments -> TextNode.valueOf(arguments.get(0).asText() + "!"))))
            .build();
    assertThat(tester.create(POD)).failsRule("r").withMessage("app!");
  }

  @Test
  void refusesInvalidPoliciesAndNone() {
    assertThatThrownBy(() -> tester(policy("p", "Pod", "validate: {patern: {}}")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("try `pattern`");
    assertThatThrownBy(() -> tester(POD)).hasMessageContaining("no policy");
  }

  @Test
  void measuresCoverage() {
    PolicyTester tester =
        tester(
            policy("team", "Pod", TEAM)
                + policy("tier", "Pod", TIER)
                + policy("quota", "Namespace", QUOTA));
    tester.create(pod("web", "team: a"));
    Coverage coverage = tester.coverage();
    assertThat(coverage)
        .hasToString(
            """
        RULE     SEEN                     MISSING
        quota/r  never ran                pass
        team/r   pass                     fail
        tier/r   pass
        Coverage: 2 of 4 cases (50%)""");
    coverage.requireAtLeast(50);
    assertThatThrownBy(() -> coverage.requireAtLeast(50.5))
        .hasMessageContainingAll("Coverage is 50%, below the required 50.5%", "never ran");
    tester.create(
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {template: {}}}");
    assertThat(coverage.failed()).map(Object::toString).containsExactly("team/r");
    assertThat(coverage.passed()).map(Object::toString).containsExactly("team/r", "tier/r");
    assertThat(coverage.neverRan()).map(Object::toString).containsExactly("quota/r");
    assertThatThrownBy(() -> coverage.requireAtLeast(Double.NaN))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void coverageNeedsAFailureOfEachCelValidation() {
    String validations =
        """
        validate:
          cel:
            expressions:
            - expression: object.metadata.name != 'first'
            - expression: object.metadata.name != 'second'
        """;
    PolicyTester tester = Testers.tester(Samples.policy("p", "Pod", validations));
    tester.create(Samples.pod("good", ""));
    tester.create(Samples.pod("first", ""));
    assertThat(tester.coverage().toString())
        .contains("fail of validation 2 (line 13)", "2 of 3 cases");
    tester.create(Samples.pod("second", ""));
    assertThat(tester.coverage().percent()).isEqualTo(100);
  }
}
