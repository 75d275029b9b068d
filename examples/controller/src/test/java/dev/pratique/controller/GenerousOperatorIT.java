package dev.pratique.controller;

import static dev.pratique.controller.SharedCluster.DENY;
import static dev.pratique.controller.SharedCluster.DRY_RUN;
import static dev.pratique.controller.SharedCluster.policies;
import static dev.pratique.controller.SharedCluster.policy;
import static dev.pratique.controller.SharedCluster.rule;
import static dev.pratique.controller.TestCluster.configMap;
import static dev.pratique.controller.TestCluster.configMaps;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * What tenants and scans gain, and what they do not, from a controller that has a registry login of
 * its own and the flags that widen a namespace's reach.
 */
@ExtendWith(SharedPlane.class)
class GenerousOperatorIT {
  private static TestCluster cluster;
  private static PlatformServices services;

  @BeforeAll
  static void start(TestCluster shared, @TempDir Path docker) throws IOException {
    cluster = shared;
    services = new PlatformServices();
    Files.writeString(
        docker.resolve("config.json"),
        "{\"auths\": {\"%s\": {\"auth\": \"%s\"}}}"
            .formatted(services.host, PlatformServices.AUTH));
    Replica replica =
        cluster
            .replica(
                "--exception-namespace=*",
                "--allow-url=http://" + services.host + "/",
                "--allow-url-in-namespaces",
                "--allow-registry=" + services.host)
            .withEnvironment(Map.of("DOCKER_CONFIG", docker.toString()))
            .start();
    List.of("guest", "house", "scanned").forEach(name -> cluster.namespace(name, ""));
    replica.awaitReady();
  }

  @AfterEach
  void removePolicies() {
    cluster.must("DELETE", "/apis/kyverno.io/v1/clusterpolicies", "");
    cluster.must("DELETE", policies("guest"), "");
  }

  @AfterAll
  static void stop() {
    if (services != null) {
      services.close();
    }
  }

  /** Returns a rule that fails each ConfigMap of a namespace with what an entry has found. */
  private static String telling(String namespace, String action, String entry, String field) {
    return rule(
        "kinds: [ConfigMap], namespaces: [" + namespace + "]",
        """
        context: [{name: found, %s}], validate: {failureAction: %s, message: '{{ found.%s }}', \
        deny: {conditions: {all: [{key: '{{ found.%3$s }}', operator: NotEquals, value: ''}]}}}"""
            .formatted(entry, action, field));
  }

  private static void enforceAsGuest(String name, String entry, String field) {
    String spec = telling("guest", "Enforce", entry, field).replace(", namespaces: [guest]", "");
    cluster.must("POST", policies("guest"), policy(name, spec));
    cluster.await(name, () -> answerIn("guest").contains(name));
  }

  private static String answerIn(String namespace) {
    return cluster.send("POST", configMaps(namespace) + DRY_RUN, configMap("m", "")).message();
  }

  private static String service(String method, String path) {
    return "apiCall: {method: %s, service: {url: 'http://%s/%s'}}"
        .formatted(method, services.host, path);
  }

  @Test
  void aTenantsPolicyDoesNotGetTheControllersOwnLogin() {
    String image = "imageRegistry: {reference: '" + services.host + "/private:1'}";
    String env = "configData.config.Env[0]";
    cluster.enforce("platform", telling("house", "Enforce", image, env));
    assertThat(answerIn("house")).contains("TOKEN=private");

    enforceAsGuest("curious", image, env);

    assertThat(answerIn("guest")).doesNotContain("TOKEN").contains("401");
  }

  @Test
  void aTenantsPolicyMayGetFromAnAllowedServiceButNotPostToIt() {
    enforceAsGuest("reads", service("GET", "reads"), "answer");
    assertThat(answerIn("guest")).contains("internal");

    enforceAsGuest("writes", service("POST", "writes"), "answer");
    cluster.send("POST", configMaps("guest"), configMap("m", ""));

    assertThat(services.requests).doesNotContain("POST /writes");
  }

  @Test
  void noPolicysCallHasAnEffectDuringAScan() {
    JsonNode stored = cluster.must("POST", configMaps("scanned"), configMap("stored", ""));
    String limits = "/api/v1/namespaces/scanned/limitranges";
    String post =
        "apiCall: {method: POST, urlPath: %s, data: [{key: metadata, value: {name: posted}}]}"
            .formatted(limits);

    Map.of(
            "api", telling("scanned", "Audit", post, "kind"),
            "service", telling("scanned", "Audit", service("POST", "scan"), "answer"))
        .forEach(
            (name, spec) ->
                cluster.enforce(name, spec.replace("background: false", "background: true")));

    cluster.await(
        "both results",
        () -> cluster.get(TestCluster.reportOn(stored)).path("results").size() == 2);
    assertThat(cluster.has(limits + "/posted")).isFalse();
    assertThat(services.requests).doesNotContain("POST /scan");
  }

  @Test
  void anExceptionInAnyNamespaceReachesAllOthers() {
    String exceptions = "/apis/kyverno.io/v2/namespaces/guest/policyexceptions";
    cluster.enforce("strict", rule("kinds: [ConfigMap], namespaces: [house]", DENY));
    assertThat(answerIn("house")).contains("Not here.");

    cluster.must(
        "POST",
        exceptions,
        """
        apiVersion: kyverno.io/v2
        kind: PolicyException
        metadata: {name: e}
        spec: {exceptions: [{policyName: strict, ruleNames: [r]}], match: {any: [{resources: {kinds: [ConfigMap]}}]}}
        """);

    cluster.await("the exception", () -> answerIn("house").isEmpty());
    cluster.must("DELETE", exceptions, "");
  }
}
