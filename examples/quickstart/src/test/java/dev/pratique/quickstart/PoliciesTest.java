package dev.pratique.quickstart;

import static dev.pratique.testkit.PolicyAssertions.assertThat;

import dev.pratique.testkit.PolicyTest;
import dev.pratique.testkit.PolicyTester;
import dev.pratique.testkit.SuiteTests;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

@PolicyTest(value = "policies", minimumCoverage = 100)
class PoliciesTest {
  @Test
  void deniesALargePod(PolicyTester policies) {
    assertThat(policies.create(pod("shop", "{cpu: 1, memory: 4Gi}")))
        .isDenied()
        .failsRule("memory-limit/at-most-2gi")
        .atPath("/spec/containers/0/resources/limits/memory");
  }

  @Test
  void onlyReportsAMissingLimit(PolicyTester policies) {
    assertThat(policies.create(pod("shop", "{memory: 1Gi}")))
        .isAllowed()
        .failsRule("require-limits");
  }

  @Test
  void annotatesOnce(PolicyTester policies) {
    assertThat(policies.create(pod("shop", "{cpu: 1, memory: 1Gi}")))
        .passes()
        .hasValueAt("/metadata/annotations/cluster-autoscaler.kubernetes.io~1safe-to-evict", "true")
        .isMutatedIdempotently();
  }

  @Test
  void leavesSystemPodsAlone(PolicyTester policies) {
    assertThat(policies.create(pod("kube-system", "{}"))).doesNotMatchRule("safe-to-evict");
  }

  @TestFactory
  Stream<DynamicNode> suites() {
    return SuiteTests.in(Path.of("suites"));
  }

  static String pod(String namespace, String limits) {
    return """
        apiVersion: v1
        kind: Pod
        metadata: {name: web, namespace: %s}
        spec:
          containers:
            - {name: app, image: registry.example.com/web:1.4, resources: {limits: %s}}
        """
        .formatted(namespace, limits);
  }
}
