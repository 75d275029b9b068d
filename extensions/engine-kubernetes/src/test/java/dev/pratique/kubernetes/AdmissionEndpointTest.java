package dev.pratique.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.MalformedReviewException;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicyStore;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.Threads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdmissionEndpointTest {
  private static final Exclusions EXCLUSIONS = Exclusions.forControllerIn("pratique");
  private static final String SPEC =
      "rules: [{name: r, match: {any: [{resources: {kinds: [ConfigMap]}}]}, validate: {failureAction: Enforce, pattern: {data: {key: good*}}}}]";

  private PolicyWatcher policies;
  private AdmissionEndpoint endpoint;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("p.yaml"), TestPolicies.clusterPolicy("p", SPEC));
    policies = PolicyWatcher.ofFolder(folder, PolicyEngine.create());
    endpoint =
        AdmissionEndpoint.builder(policies, EXCLUSIONS)
            .maxConcurrentRequests(1)
            .maxBodySize(200_000)
            .build();
  }

  @AfterEach
  void stop() {
    policies.close();
  }

  private static byte[] review(JsonNode object) {
    ObjectNode review = Trees.object();
    ObjectNode request =
        review.putObject("request").put("uid", "the-uid").put("operation", "CREATE");
    request.putObject("kind").put("version", "v1").put("kind", object.path("kind").asText());
    request.set("object", object);
    return Trees.bytes(review);
  }

  private static byte[] configMap(String value) {
    ObjectNode object = Trees.object().put("apiVersion", "v1").put("kind", "ConfigMap");
    object.putObject("data").put("key", value);
    return review(object);
  }

  private JsonNode answer(String path, byte[] body) throws Exception {
    JsonNode review =
        Trees.parse(endpoint.answer(path, "30s", new ByteArrayInputStream(body)).body());
    assertThat(review.path("apiVersion").asText()).isEqualTo("admission.k8s.io/v1");
    assertThat(review.at("/response/uid").asText()).isEqualTo("the-uid");
    return review.path("response");
  }

  @Test
  void eachPathServesItsOwnPolicies() throws Exception {
    assertThat(answer("/validate/fail", configMap("bad")).path("allowed").asBoolean()).isFalse();
    assertThat(
            answer("/validate/fail", configMap("good".repeat(40_000))).path("allowed").asBoolean())
        .isTrue();
    assertThat(answer("/validate/ignore", configMap("bad")).path("allowed").asBoolean()).isTrue();
    assertThat(endpoint.serves("/validate")).isFalse();
  }

  @Test
  void aBodyPastTheLimitIsRefusedAsTheFailurePolicySays() throws Exception {
    byte[] large = configMap("good".repeat(60_000));

    assertThat(answer("/validate/fail", large).at("/status/message").asText())
        .isEqualTo("the request is larger than 200000 bytes");
    assertThat(answer("/mutate/ignore", large).at("/warnings/0").asText()).contains("larger than");
    assertThat(answer("/validate/fail", configMap("good")).path("allowed").asBoolean()).isTrue();
  }

  @Test
  void aSlowSenderKeepsNobodyOut() throws Exception {
    try (PipedOutputStream slow = new PipedOutputStream()) {
      PipedInputStream body = new PipedInputStream(slow);
      slow.write(configMap("good"));
      ExecutorService caller = Executors.newSingleThreadExecutor();
      Future<AdmissionEndpoint.Reply> first =
          caller.submit(() -> endpoint.answer("/validate/fail", "30s", body));
      caller.shutdown();
      while (body.available() > 0) {
        Threads.pause(Duration.ofMillis(5));
      }

      assertThat(answer("/validate/fail", configMap("good")).path("allowed").asBoolean()).isTrue();

      slow.close();
      assertThat(first.get().allowed()).isTrue();
    }
  }

  @Test
  void aBrokenPolicyIsRefusedWithItsDiagnostics() throws Exception {
    JsonNode good = FakeApiServer.yaml(TestPolicies.clusterPolicy("p", SPEC));
    JsonNode broken =
        FakeApiServer.yaml(TestPolicies.clusterPolicy("p", SPEC.replace("pattern", "patern")));

    assertThat(answer("/policies", review(good)).path("allowed").asBoolean()).isTrue();
    assertThat(answer("/policies", review(broken)).at("/status/message").asText())
        .contains(
            "ClusterPolicy/p#/spec/rules/0/validate/patern error[unknown-field]", "try `pattern`");
    assertThat(answer("/policies", Arrays.copyOf(review(good), 60)).path("warnings")).hasSize(1);
  }

  @Test
  void anySupplierOfPoliciesWillDo() throws Exception {
    PolicyStore store = PolicyEngine.create().newStore();
    endpoint = AdmissionEndpoint.builder(store::current, EXCLUSIONS).build();
    assertThat(answer("/validate/fail", configMap("bad")).path("allowed").asBoolean()).isTrue();

    store.put("p", Manifests.text(TestPolicies.clusterPolicy("p", SPEC)));

    assertThat(answer("/validate/fail", configMap("bad")).path("allowed").asBoolean()).isFalse();
    assertThat(endpoint.serves("/policies")).isFalse();
  }

  @Test
  void aBodyWithoutAUidHasNoAnswer() {
    for (String path : List.of("/validate/fail", "/policies")) {
      assertThatThrownBy(() -> answer(path, "{}".getBytes(UTF_8)))
          .isInstanceOf(MalformedReviewException.class);
    }
  }

  @Test
  void storedResourcesAreExcludedAsTheirRequestsWouldBe() {
    Predicate<JsonNode> excluded = it -> EXCLUSIONS.covers(it, null, FakeApiServer.CATALOG);

    assertThat(
            Stream.of(
                    "kind: Namespace, metadata: {name: kube-system}",
                    "kind: Namespace, metadata: {name: kube-public}",
                    "kind: Pod, metadata: {namespace: pratique, name: a}",
                    "kind: Event, metadata: {namespace: shop, name: a}",
                    "kind: Pod, metadata: {namespace: shop, name: a}")
                .map(
                    fields ->
                        excluded.test(FakeApiServer.yaml("{apiVersion: v1, " + fields + "}"))))
        .containsExactly(true, true, true, true, false);
  }
}
