package dev.pratique.internal.classic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.EvaluationOptions;
import dev.pratique.Fixtures;
import dev.pratique.Phase;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CleanupPolicyTest {
  private final PolicySet policies =
      Fixtures.compile(
          """
          apiVersion: kyverno.io/v2
          kind: CleanupPolicy
          metadata: {name: idle, namespace: shop}
          spec:
            schedule: "0 3 * * *"
            match: {any: [{resources: {kinds: [Deployment]}}]}
            exclude: {any: [{resources: {names: ["keep-*"]}}]}
            context: [{name: replicas, variable: {jmesPath: target.spec.replicas}}]
            conditions:
              all:
              - {key: "{{ replicas }}", operator: Equals, value: 0}
              - {key: "{{ target.spec.paused }}", operator: Equals, value: true}
          """);

  private static Request deployment(String metadata, String spec) {
    return Request.create(
        "{apiVersion: apps/v1, kind: Deployment, metadata: {%s}, spec: {%s}}"
            .formatted(metadata, spec));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name: web, namespace: shop      | replicas: 0, paused: true | [PASS]
          name: web, namespace: shop      | replicas: 1, paused: true | [FAIL]
          name: web, namespace: shop      | replicas: 0               | [ERROR]
          name: keep-web, namespace: shop | replicas: 0, paused: true | []
          name: web, namespace: other     | replicas: 0, paused: true | []
          name: web, namespace: shop, labels: {app.kubernetes.io/managed-by: kyverno} | replicas: 0, paused: true | [SKIP]
          """)
  void passesOnlyForWhatIsDue(String metadata, String spec, String statuses) {
    EvaluationOptions cleanup = EvaluationOptions.defaults().withPhases(Phase.CLEANUP);

    assertThat(
            policies.evaluate(deployment(metadata, spec), cleanup).results().stream()
                .map(result -> result.status())
                .toList())
        .hasToString(statuses);
  }

  @Test
  void hasNoSayInAdmission() {
    assertThat(policies.evaluate(deployment("name: web, namespace: shop", "replicas: 0")).results())
        .isEmpty();
  }

  @Test
  void knowsItsNextRun() {
    assertThat(policies.policies().get(0).nextRun(Instant.parse("2025-01-15T10:30:00Z")))
        .contains(Instant.parse("2025-01-16T03:00:00Z"));
  }
}
