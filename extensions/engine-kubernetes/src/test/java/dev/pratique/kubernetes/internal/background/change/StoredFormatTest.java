package dev.pratique.kubernetes.internal.background.change;

import static dev.pratique.kubernetes.FakeApiServer.yaml;
import static dev.pratique.kubernetes.internal.background.TestController.configMap;
import static dev.pratique.kubernetes.internal.background.TestController.configMapWith;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Operation;
import dev.pratique.Rule;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.TestController;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Holds the code to the state that 0.1.0 leaves in a cluster. Never edit the samples; add more. */
class StoredFormatTest {
  private static final PolicyId POLICY = new PolicyId("kyverno.io", "ClusterPolicy", "", "p");
  private static final RuleId RULE = new RuleId(POLICY, "r", Rule.Type.GENERATE);
  private static final String STORED_POLICY =
      "{group: kyverno.io, kind: ClusterPolicy, namespace: '', name: p}";
  private static final String STORED_RULE =
      "{policy: " + STORED_POLICY + ", name: r, type: GENERATE}";

  private final TestController test = new TestController();

  @AfterEach
  void stop() {
    test.close();
  }

  private void store(String type, String name, String content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(yaml(content).toString().getBytes(UTF_8));
    }
    test.store(
        """
        apiVersion: v1
        kind: Secret
        type: pratique.dev/state
        metadata: {namespace: pratique, name: pratique-%s-%s, labels: {pratique.dev/state: %1$s}}
        data: {state.json.gz: '%3$s'}
        """
            .formatted(type, name, Base64.getEncoder().encodeToString(packed.toByteArray())));
  }

  @Test
  void aStoredGenerationIsFoundUnderItsNameWithItsRequest() throws IOException {
    JsonNode trigger = yaml("{kind: Namespace, metadata: {uid: u, labels: {a: b}}, spec: [1, x]}");
    Ref source = configMap("source");
    Generation expected =
        new Generation(
            RULE,
            "",
            new Ref("v1", "Namespace", "", "shop"),
            "u",
            Trees.fingerprint(trigger),
            List.of(new Generation.Target(configMap("copy"), Map.of("owner", "p"), source, true)),
            List.of(source),
            Generation.Basis.NONE);
    String generation =
        """
        generation:
          rule: %s
          trigger: {apiVersion: v1, kind: Namespace, namespace: '', name: shop}
          triggerUid: u
          triggerState: '5789709f2b0e820154ee9348f4063d1b'
          targets:
          - ref: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: copy}
            owner: {owner: p}
            source: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: source}
            outlivesPolicy: true
          sources: [{apiVersion: v1, kind: ConfigMap, namespace: shop, name: source}]
        review: {request: {operation: CREATE}}
        """
            .formatted(STORED_RULE);
    store("generation", "006d44cfafa88d1073ae3e3b3c5cd7da", generation);
    store("generation", "0-damaged", "generation: [1]");
    Ledger ledger = new Ledger(test.state);
    ledger.load();

    assertThat(ledger.all()).containsExactly(expected);
    assertThat(ledger.lastRun(expected).review()).isEqualTo(yaml("request: {operation: CREATE}"));

    ledger.put(expected.with("new", expected.targets()), ledger.lastRun(expected));
    assertThat(test.state.get("generation", expected.name()).orElseThrow().path("generation"))
        .as("what 0.1.0 would read after a rollback")
        .isEqualTo(yaml(generation).path("generation"));
  }

  @Test
  void aStoredRequestIsCarriedOutAndDeleted() throws IOException {
    test.policy(
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: p}
        spec:
          background: false
          rules:
            - name: r
              match: {any: [{resources: {kinds: [ConfigMap]}}]}
              generate: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: 'for-{{ request.userInfo.username }}', data: {data: {a: b}}}
            - name: audit
              match: {any: [{resources: {kinds: [ConfigMap]}}]}
              validate: {deny: {}}
        """);
    JsonNode trigger = test.store(configMapWith("trigger", ""));
    store(
        "request",
        "u",
        "{review: %s, admittedAtMillis: 7, changes: [%s], audits: [%s]}"
            .formatted(
                TestController.review("alice", Operation.CREATE, trigger, null),
                STORED_RULE,
                STORED_POLICY));
    test.lead();

    Eventually.holds("the request to go", () -> test.stored("request").isEmpty());
    assertThat(test.has(configMap("for-alice"))).isTrue();
    JsonNode report =
        test.get(new Ref("wgpolicyk8s.io/v1alpha2", "PolicyReport", "shop", Trees.uid(trigger)));
    assertThat(report.at("/summary/fail").asInt()).isEqualTo(1);
  }
}
