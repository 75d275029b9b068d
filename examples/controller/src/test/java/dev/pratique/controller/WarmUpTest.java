package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.kubernetes.PolicyWatcher;
import dev.pratique.spi.Lookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmUpTest {
  private static final String CALLING =
      """
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: calling}
      spec:
        rules:
        - name: asks
          match: {any: [{resources: {kinds: [Pod]}}]}
          context: [{name: answer, apiCall: {service: {url: "https://example.com/check"}}}]
          validate:
            failureAction: Enforce
            deny: {conditions: [{key: "{{ answer.denied }}", operator: Equals, value: true}]}
      """;

  @Test
  void rulesForOtherNamespacesRunOnTheSamplesToo() {
    String confined =
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: classic}
        spec:
          rules:
          - name: named
            match:
              any:
              - resources: {kinds: [Pod], namespaces: [prod], namespaceSelector: {matchLabels: {a: b}}}
            validate: {pattern: {metadata: {name: "?*"}}}
        ---
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: cel}
        spec:
          matchConstraints:
            namespaceSelector: {matchLabels: {a: b}}
            resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
          validations: [{expression: "object.metadata.name != ''"}]
        """;
    PolicySet policies = PolicyEngine.create().compile(Manifests.text(confined)).policies();

    Decision decision =
        WarmUp.copies(policies, new ResultCounts(1))
            .evaluate(Request.fromReview(WarmUp.sampleReview()));

    assertThat(decision.results())
        .extracting(RuleResult::status)
        .containsExactly(Status.PASS, Status.PASS);
  }

  @Test
  void sampleReviewsAreAnsweredAndReachNoDataSource(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("policy.yaml"), CALLING);
    AtomicInteger calls = new AtomicInteger();
    PolicyEngine engine =
        PolicyEngine.builder()
            .serviceCalls((call, deadline) -> Lookup.failed("call " + calls.incrementAndGet()))
            .build();
    try (PolicyWatcher policies = PolicyWatcher.ofFolder(folder, engine)) {
      assertThat(policies.awaitLoaded(Duration.ofMinutes(1))).isTrue();

      int answers =
          WarmUp.run(policies, Identity.create(List.of("127.0.0.1")), Duration.ofMillis(1));

      assertThat(answers).isGreaterThanOrEqualTo(4);
      assertThat(calls).hasValue(0);
      policies.current().evaluate(Request.create(WarmUp.sampleReview().at("/request/object")));
      assertThat(calls).as("the policy does call when it really runs").hasValue(1);
    }
  }
}
