package dev.pratique.kubernetes.internal.background.change;

import static dev.pratique.kubernetes.FakeApiServer.yaml;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Rule;
import dev.pratique.kubernetes.TestWorkplace;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.WorkItem;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the code to the state that 0.1.0 leaves in a cluster. Never edit the samples; add more. */
class StoredFormatTest {
  private static final PolicyId POLICY = new PolicyId("kyverno.io", "ClusterPolicy", "", "p");
  private static final RuleId RULE = new RuleId(POLICY, "r", Rule.Type.GENERATE);
  private static final String STORED_POLICY =
      "{group: kyverno.io, kind: ClusterPolicy, namespace: '', name: p}";
  private static final String STORED_RULE =
      "{policy: " + STORED_POLICY + ", name: r, type: GENERATE}";

  private static void store(TestWorkplace test, String type, String name, String content)
      throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(yaml(content).toString().getBytes(UTF_8));
    }
    test.resources.create(
        yaml(
            """
            apiVersion: v1
            kind: Secret
            type: pratique.dev/state
            metadata: {namespace: pratique, name: pratique-%s-%s, labels: {pratique.dev/state: %1$s}}
            data: {state.json.gz: '%3$s'}
            """
                .formatted(type, name, Base64.getEncoder().encodeToString(packed.toByteArray()))));
  }

  @Test
  void aStoredGenerationIsFoundUnderItsNameWithItsRequest(@TempDir Path folder) throws IOException {
    JsonNode trigger = yaml("{kind: Namespace, metadata: {uid: u, labels: {a: b}}, spec: [1, x]}");
    Ref source = TestWorkplace.configMap("source");
    Generation expected =
        new Generation(
            RULE,
            new Ref("v1", "Namespace", "", "shop"),
            "u",
            Trees.fingerprint(trigger),
            List.of(
                new Generation.Target(
                    TestWorkplace.configMap("copy"), Map.of("owner", "p"), source, true)),
            List.of(source));
    try (TestWorkplace test = new TestWorkplace(folder)) {
      store(
          test,
          "generation",
          "006d44cfafa88d1073ae3e3b3c5cd7da",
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
              .formatted(STORED_RULE));
      Ledger ledger = new Ledger(test.place.state());
      ledger.load();

      assertThat(ledger.all()).containsExactly(expected);
      assertThat(ledger.review(expected)).isEqualTo(yaml("request: {operation: CREATE}"));
    }
  }

  @Test
  void aStoredRequestIsRead(@TempDir Path folder) throws IOException {
    try (TestWorkplace test = new TestWorkplace(folder)) {
      store(
          test,
          "request",
          "u",
          "{review: {request: {uid: u}}, admittedAtMillis: 7, changes: [%s], audits: [%s]}"
              .formatted(STORED_RULE, STORED_POLICY));

      assertThat(
              test.place.state().get("request", "u").map(it -> Trees.convert(it, WorkItem.class)))
          .contains(new WorkItem(yaml("request: {uid: u}"), 7, List.of(RULE), List.of(POLICY)));
    }
  }
}
