package dev.pratique.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.PolicyStore;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.spi.ConfigMapSource;
import dev.pratique.spi.Lookup;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's Java on the policies that stand beside it. */
class GuideTest {
  private static final Pattern YAML_BLOCK = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);

  @TempDir Path folder;

  private static String read(String page) throws IOException {
    return Files.readString(Path.of("../docs", page)).replace("\r\n", "\n");
  }

  private Path policyOf(String page, int index) throws IOException {
    String block = YAML_BLOCK.matcher(read(page)).results().toList().get(index).group(1);
    return Files.writeString(folder.resolve("policy.yaml"), block);
  }

  private Decision decide(PolicyEngine engine, String page, int index, String resource)
      throws IOException {
    return engine
        .compile(Manifests.of(policyOf(page, index)))
        .orElseThrow()
        .evaluate(Request.create(resource));
  }

  @Test
  void embedding() throws IOException {
    Path policyFile = policyOf("guide/embedding.md", 0);

    PolicySet policies = PolicyEngine.create().compile(Manifests.of(policyFile)).orElseThrow();

    Decision decision =
        policies.evaluate(
            Request.create(
                """
    apiVersion: v1
    kind: Pod
    metadata: {name: web, namespace: shop}
    spec: {hostNetwork: true}
    """));
    boolean allowed = decision.allowed(); // false
    RuleResult problem = decision.problems().get(0);
    String field = problem.path().orElseThrow(); // /spec/hostNetwork

    assertThat(allowed).isFalse();
    assertThat(field).isEqualTo("/spec/hostNetwork");
  }

  @Test
  void explanation() throws IOException {
    PolicySet policies =
        PolicyEngine.create()
            .compile(Manifests.of(policyOf("guide/embedding.md", 0)))
            .orElseThrow();

    EvaluationOptions options = EvaluationOptions.defaults().withExplanation();
    Decision decision =
        policies.evaluate(Request.create("{apiVersion: v1, kind: Service}"), options);

    String printed =
        decision.explanation().orElseThrow().toString().replace(folder + File.separator, "");
    assertThat(read("guide/embedding.md"))
        .contains("```text\n" + String.join("\n", printed.lines().limit(3).toList()) + "\n```");
  }

  @Test
  void store() throws IOException {
    Path policyFile = policyOf("guide/embedding.md", 0);
    Request request = Request.create("{apiVersion: v1, kind: Pod, spec: {hostNetwork: true}}");

    PolicyStore store = PolicyEngine.create().newStore();
    PolicyStore.Update update = store.put("platform", Manifests.of(policyFile));
    Decision decision = store.current().evaluate(request);

    assertThat(update.applied()).isTrue();
    assertThat(decision.allowed()).isFalse();
  }

  @Test
  void dataSource() throws IOException {
    Map<String, JsonNode> configMaps =
        Map.of(
            "platform/settings",
            Manifests.text("data: {registry: registry.example}").read().get(0).tree());

    ConfigMapSource settings =
        (namespace, name, deadline) -> Lookup.ofNullable(configMaps.get(namespace + "/" + name));
    PolicyEngine engine = PolicyEngine.builder().configMaps(settings).build();

    String pod = "{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: nginx}]}}";
    assertThat(decide(engine, "guide/data-sources.md", 0, pod).denialMessage().orElseThrow())
        .contains("Use registry.example.");
  }

  @Test
  void variablesUnderOtherLimits() throws IOException {
    Limits limits = Limits.defaults().withSteps(100_000_000).withTimeout(Duration.ofSeconds(5));
    PolicyEngine engine = PolicyEngine.builder().limits(limits).build();

    String configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}}";
    assertThat(decide(engine, "reference/variables.md", 0, configMap).patchJson())
        .contains("{\"origin\":\"SHOP\"}");
  }

  @Test
  void mutationAndGeneration() throws IOException {
    Decision decision =
        decide(
            PolicyEngine.create(),
            "reference/mutation.md",
            0,
            "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}");

    assertThat(decision.patchJson()).contains("{\"tier\":\"bronze\"}");
    assertThat(decision.changes().get(0).desired().at("/metadata/namespace").asText())
        .isEqualTo("shop");
  }

  @Test
  void aPatternAndAConditionOfTheirOwnPage() throws IOException {
    String page = "guide/writing-policies.md";
    String pod =
        "{apiVersion: v1, kind: Pod, metadata: {labels: {team: a}}, spec: {containers: [{image: 'a:%s'}]}}";
    String deployment =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {%s}}";
    PolicyEngine engine = PolicyEngine.create();

    assertThat(decide(engine, page, 0, pod.formatted("1")).allowed()).isTrue();
    assertThat(decide(engine, page, 0, pod.formatted("latest")).allowed()).isFalse();
    assertThat(decide(engine, page, 1, deployment.formatted("")).results().get(0).status())
        .isEqualTo(Status.PASS);
    assertThat(
            decide(engine, page, 1, deployment.formatted("replicas: 11"))
                .denialMessage()
                .orElseThrow())
        .contains("web may have at most 10");
  }
}
