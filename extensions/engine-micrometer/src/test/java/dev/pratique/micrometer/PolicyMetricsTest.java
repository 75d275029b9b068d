package dev.pratique.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;

class PolicyMetricsTest {
  private static final String POLICY =
      """
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: isolation}
      spec:
        rules:
        - name: no-host-pid
          match: {resources: {kinds: [Pod]}}
          validate: {failureAction: Enforce, pattern: {spec: {hostPID: false}}}
      """;

  @Test
  void countsDecisionsAndResults() {
    MeterRegistry registry = new SimpleMeterRegistry();
    PolicyMetrics metrics = new PolicyMetrics();
    metrics.bindTo(registry);
    PolicyEngine engine = PolicyEngine.builder().listener(metrics).build();

    PolicySet policies = engine.compile(Manifests.text(POLICY)).orElseThrow();
    for (boolean hostPid : new boolean[] {true, true, false}) {
      policies.evaluate(
          Request.create("{apiVersion: v1, kind: Pod, spec: {hostPID: " + hostPid + "}}"));
    }

    assertThat(
            registry.timer("pratique.decisions", "operation", "CREATE", "allowed", "false").count())
        .isEqualTo(2);
    assertThat(
            registry
                .timer(
                    "pratique.rules",
                    "policy",
                    "isolation",
                    "rule",
                    "no-host-pid",
                    "status",
                    "pass")
                .count())
        .isEqualTo(1);
  }
}
