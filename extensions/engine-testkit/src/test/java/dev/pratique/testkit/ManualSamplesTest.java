package dev.pratique.testkit;

import static dev.pratique.testkit.ImagePolicyTest.pod;
import static dev.pratique.testkit.PolicyAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Decision;
import dev.pratique.Diagnostic;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.image.DockerConfig;
import dev.pratique.image.HttpRegistry;
import dev.pratique.image.ImageSettings;
import dev.pratique.image.ImageSigner;
import dev.pratique.image.InMemoryRegistry;
import dev.pratique.source.HttpCalls;
import dev.pratique.source.InMemoryCluster;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.JmesPathFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's Java blocks that no other code has. */
class ManualSamplesTest {
  private static final JmesPathFunction OWNER_OF =
      JmesPathFunction.of("owner_of", 1, in -> TextNode.valueOf("ada"));
  private static final InMemoryRegistry REGISTRY = InMemoryRegistry.create();

  @RegisterExtension
  static final PolicyExtension POLICIES =
      PolicyExtension.of(
          PolicyTester.builder(Manifests.classpath("policies"))
              .configMap("kyverno", "limits", Map.of("memory", "2Gi"))
              .namespace("shop", Map.of("env", "prod"))
              .resources(Manifests.classpath("cluster"))
              .apiAnswer("/apis/metrics.k8s.io/v1beta1/nodes", Map.of("items", List.of()))
              .now(Instant.parse("2030-01-01T00:00:00Z"))
              .engine(engine -> engine.function(OWNER_OF).extension(REGISTRY.settings())));

  private static Decision decide(PolicyEngine engine, Manifests policies, String image) {
    return engine.compile(policies).orElseThrow().evaluate(Request.create(pod(image)));
  }

  /** Returns the message of a rule that always fails. */
  private static String said(PolicyEngine engine, String context, String message) {
    String policy =
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: p}
        spec:
          rules:
          - name: r
            match: {resources: {kinds: [Pod]}}
            context: [%s]
            validate:
              message: "%2$s"
              deny: {conditions: {all: [{key: "%2$s", operator: NotEquals, value: ''}]}}
        """
            .formatted(context, message);
    return decide(engine, Manifests.text(policy), "app").results().get(0).message();
  }

  @Test
  void fixtures(PolicyTester policies) {
    assertThat(policies.create(pod("app")))
        .failsRule("read-each")
        .withMessageContaining("2Gi storefront 0 2030-01-01T00:00:00Z ada");
  }

  @Test
  void aClusterInMemory() {
    Path folder = Path.of("src/test/resources/cluster");
    Object allowed = Map.of("allowed", true);
    Object teams = List.of("search");
    Object zones = List.of("north");

    InMemoryCluster cluster =
        InMemoryCluster.builder()
            .resources(Manifests.of(folder))
            .apiAnswer("/apis/authorization.k8s.io/v1/subjectaccessreviews", allowed)
            .serviceAnswer("https://inventory.platform.svc/api/teams", teams)
            .globalContext("zones", zones)
            .build();
    PolicyEngine engine = PolicyEngine.builder().sources(cluster).build();

    String context =
        """
        {name: a, configMap: {namespace: shop, name: teams}}, \
        {name: b, apiCall: {urlPath: /apis/authorization.k8s.io/v1/subjectaccessreviews}}, \
        {name: c, apiCall: {service: {url: 'https://inventory.platform.svc/api/teams'}}}, \
        {name: d, globalReference: {name: zones}}\
        """;
    assertThat(said(engine, context, "{{a.data.web}} {{b.allowed}} {{c[0]}} {{d[0]}}"))
        .isEqualTo("storefront true search north");
  }

  @Test
  void anAllowListForServices() {
    CallHandler calls =
        HttpCalls.builder()
            .allow("https://inventory.platform.svc/api/")
            .allow("https://*.scanners.svc:8443")
            .maxResponseSize(512 * 1024)
            .build();
    PolicyEngine engine = PolicyEngine.builder().serviceCalls(calls).build();

    assertThat(
            said(engine, "{name: a, apiCall: {service: {url: 'https://other.invalid'}}}", "{{a}}"))
        .contains("allow");
  }

  @Test
  void aFunctionOfTheHost() {
    Map<String, String> owners = Map.of("web", "ada");

    PolicyEngine engine =
        PolicyEngine.builder()
            .function(
                JmesPathFunction.of(
                    "owner_of", 1, in -> TextNode.valueOf(owners.get(in.get(0).asText()))))
            .build();

    assertThat(said(engine, "", "{{ owner_of(request.object.metadata.name) }}")).isEqualTo("ada");
  }

  @Test
  void diagnostics(@TempDir Path folder) throws IOException {
    Path path = Files.writeString(folder.resolve("p.yaml"), pod("app"));
    PolicyEngine engine = PolicyEngine.create();
    List<String> log = new ArrayList<>();

    for (Diagnostic problem : engine.compile(Manifests.of(path)).diagnostics()) {
      log.add(problem.toString());
    }

    assertThat(log).singleElement().asString().contains("p.yaml:2:", "unknown-kind");
  }

  @Test
  void settingsForRealRegistries(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("trusted_root.json"), REGISTRY.trustedRoot());
    Executor executor = ForkJoinPool.commonPool();

    ImageSettings images =
        ImageSettings.builder()
            .registry(HttpRegistry.create())
            .credentials(DockerConfig.fromEnvironment())
            .trustedRoot(folder.resolve("trusted_root.json"))
            .build();
    PolicyEngine engine = PolicyEngine.builder().extension(images).executor(executor).build();

    // The rule does not cover this image, so no registry is called.
    assertThat(decide(engine, Manifests.classpath("signed-images.yaml"), "other.invalid/app:v1"))
        .isAllowed();
  }

  @Test
  void aRegistryInMemory() {
    InMemoryRegistry registry = InMemoryRegistry.create();
    ImageSigner release = registry.newKeylessSigner("release@example.com", "https://login.example");
    String image = registry.push("registry.example/app:v1");
    release.sign(image);
    release.attest(image, "https://example.com/scan/v1", "{\"findings\": 0}");
    PolicyEngine engine = PolicyEngine.builder().extension(registry.settings()).build();

    assertThat(decide(engine, Manifests.classpath("signed-images.yaml"), image)).passes();
  }
}
