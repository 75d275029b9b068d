package dev.pratique.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.kubernetes.PolicyWatcher;
import dev.pratique.source.InMemoryCluster;
import dev.pratique.spi.ConfigMapSource;
import dev.pratique.spi.DataSources;
import dev.pratique.spi.Lookup;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.context.annotation.Bean;

@Timeout(120)
class StarterTest {
  private static final String POLICIES = "pratique.policies=classpath:starter-policies";
  private static final String NO_WEB = "spring.main.web-application-type=none";
  private static final String VALIDATE = "/validate/fail";

  @TempDir Path folder;

  static class NoBeans {}

  static class Settings {
    @Bean
    DataSources referenceData() {
      return InMemoryCluster.of(Manifests.classpath("reference-data"));
    }

    @Bean
    PolicyEngineCustomizer mirror() {
      return engine -> engine.defaultRegistry("mirror.example");
    }
  }

  static class HangingSource {
    final CountDownLatch entered = new CountDownLatch(1);

    @Bean
    ConfigMapSource hanging() {
      return (namespace, name, deadline) -> {
        entered.countDown();
        try {
          TimeUnit.MINUTES.sleep(10);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
        }
        return Lookup.absent();
      };
    }
  }

  @Test
  void onePropertyGivesAWebhookWithHealthAndMeters() throws Exception {
    try (RunningApplication app = RunningApplication.start(Settings.class, POLICIES)) {
      assertThat(app.review(VALIDATE + "?timeout=10s", "shop", "nginx"))
          .contains("\"uid\":\"7f\"", "\"allowed\":false", "Use registry.example.");
      assertThat(app.review(VALIDATE, "shop", "registry.example/a")).contains("\"allowed\":true");
      assertThat(app.post(VALIDATE, "{}").statusCode()).isEqualTo(400);
      assertThat(app.post("/validate/other", "{}").statusCode()).isEqualTo(404);

      assertThat(app.get("/actuator/health")).contains("\"pratique\":{", "\"policies\":1");
      assertThat(app.get("/actuator/health/readiness")).contains("\"UP\"");
      assertThat(app.get("/actuator/metrics/pratique.policies")).contains("\"value\":1.0");
      assertThat(app.get("/actuator/metrics/pratique.rules?tag=status:fail"))
          .contains("\"COUNT\",\"value\":1.0", "registries");
      assertThat(app.get("/actuator/metrics/pratique.admission?tag=outcome:denied"))
          .contains("\"COUNT\",\"value\":1.0", VALIDATE);
      assertThat(app.get("/actuator/metrics/http.server.requests"))
          .contains("GET")
          .doesNotContain("POST");
    }
  }

  @Test
  void aHangingSourceEndsAtTheDeadlineAndOverloadIsAnswered() throws Exception {
    try (RunningApplication app =
        RunningApplication.start(
            HangingSource.class,
            POLICIES,
            "pratique.webhook.path=/admission",
            "pratique.webhook.max-concurrent-requests=1")) {
      String path = "/admission" + VALIDATE;
      FutureTask<String> first = new FutureTask<>(() -> app.review(path + "?timeout=4s", "a", "a"));
      new Thread(first).start();
      app.context().getBean(HangingSource.class).entered.await();
      assertThat(app.review(path + "?timeout=1s", "a", "a")).contains("\"allowed\":false", "503");
      assertThat(first.get()).contains("\"allowed\":false", "deadline");
    }
  }

  @Test
  void aCustomizerReachesTheEngine() {
    try (RunningApplication app = RunningApplication.start(Settings.class, POLICIES, NO_WEB)) {
      String policy =
          """
          apiVersion: kyverno.io/v1
          kind: ClusterPolicy
          metadata: {name: p}
          spec:
            rules:
            - name: r
              match: {any: [{resources: {kinds: [Pod]}}]}
              validate: {message: "{{ images.containers.a.registry }}", deny: {}}
          """;
      PolicySet policies =
          app.context().getBean(PolicyEngine.class).compile(Manifests.text(policy)).orElseThrow();
      Request pod =
          Request.create("{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: a}]}}");
      assertThat(policies.evaluate(pod).problems().get(0).message()).isEqualTo("mirror.example");
    }
  }

  @Test
  void aRegistrationThatNobodyWouldAnswerIsRefused() {
    PratiqueProperties properties =
        new Binder(new MapConfigurationPropertySource(Map.of("pratique.registration.service", "a")))
            .bindOrCreate("pratique", PratiqueProperties.class);

    Candidacy.checkReachable(properties, "/");
    assertThatThrownBy(() -> Candidacy.checkReachable(properties, "/shop"))
        .hasMessageContaining("server.servlet.context-path");
  }

  @Test
  void aFolderIsReloaded() throws Exception {
    try (RunningApplication app =
        RunningApplication.start(NoBeans.class, "pratique.policies=" + folder, NO_WEB)) {
      PolicyWatcher policies = app.context().getBean(PolicyWatcher.class);
      assertThat(policies.current().policies()).isEmpty();
      Files.writeString(
          folder.resolve("policy.yaml"),
          Manifests.toYaml(Manifests.classpath("starter-policies").read().get(0).tree()));
      while (policies.current().policies().isEmpty()) {
        TimeUnit.MILLISECONDS.sleep(50);
      }
      assertThat(policies.current().policies().get(0).name()).isEqualTo("registries");
    }
  }

  @Test
  void aBrokenPolicyStopsTheStart() throws Exception {
    Files.writeString(
        folder.resolve("p.yaml"),
        "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: p}\nspec: {rulez: []}");
    assertThatThrownBy(
            () -> RunningApplication.start(NoBeans.class, "pratique.policies=" + folder, NO_WEB))
        .extracting(failure -> new InvalidPoliciesAnalyzer().analyze(failure).getDescription())
        .asString()
        .contains("p.yaml:4:8 error[unknown-field] `rulez`");
  }

  @ParameterizedTest
  @CsvSource({
    "classpath:missing, there is no such file or folder on the class path",
    "/missing, there is no such file or folder",
    "'', pratique.policies is empty"
  })
  void missingPoliciesStopTheStart(String source, String message) {
    assertThatThrownBy(
            () -> RunningApplication.start(NoBeans.class, "pratique.policies=" + source, NO_WEB))
        .hasStackTraceContaining(message);
  }

  @Test
  void aClusterWithoutItsClientNamesTheDependency() {
    assertThatThrownBy(
            () ->
                RunningApplication.start(
                    NoBeans.class,
                    "pratique.policies=cluster",
                    "pratique.cluster.kubeconfig=" + folder.resolve("none"),
                    NO_WEB))
        .hasStackTraceContaining("add the dependency dev.pratique:engine-kubernetes");
  }

  @Test
  void withoutThePropertyNothingIsSetUp() {
    try (RunningApplication app = RunningApplication.start(NoBeans.class, NO_WEB)) {
      assertThat(app.context().getBeansOfType(PolicyEngine.class)).isEmpty();
    }
  }

  @Test
  void propertiesHaveMetadata() {
    assertThat(
            PratiqueProperties.class
                .getClassLoader()
                .resources("META-INF/spring-configuration-metadata.json"))
        .anySatisfy(
            (ThrowingConsumer<URL>)
                file ->
                    assertThat(file.openStream())
                        .asString(UTF_8)
                        .contains("pratique.webhook.max-body-size", "Where the policies are"));
  }
}
