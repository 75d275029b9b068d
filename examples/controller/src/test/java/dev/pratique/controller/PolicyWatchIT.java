package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A running controller goes on following a kind of policy, whatever is stored of that kind. */
class PolicyWatchIT extends SharedCluster {
  static Stream<Named<String>> hugePatterns() {
    return Stream.of(
        Named.of("a long key", "{\"" + "k".repeat(60_000) + "\": 1}"),
        Named.of("deep nesting", "{\"a\":".repeat(1_000) + "1" + "}".repeat(1_000)));
  }

  @AfterEach
  void removeTheHugePolicy() {
    cluster.plane.kubectl("delete", "policies.kyverno.io", "--all", "-n", "kube-system");
  }

  @ParameterizedTest
  @MethodSource("hugePatterns")
  void aPolicyThatComesAfterAHugeOneIsEnforced(String pattern) {
    String huge =
        """
        {"apiVersion": "kyverno.io/v1", "kind": "Policy", "metadata": {"name": "huge"}, "spec": {"rules": [{"name": "r",
          "match": {"any": [{"resources": {"kinds": ["Secret"]}}]}, "validate": {"pattern": %s}}]}}"""
            .formatted(pattern);
    // No webhook checks what is stored in kube-system.
    assertThat(
            cluster.plane.run(huge, "create", "--raw", policies("kube-system"), "-f", "-").errors())
        .isEmpty();

    enforceIn("tenant", "later", rule("kinds: [ConfigMap]", DENY));

    assertThat(tryConfigMap("tenant").message()).contains("later", "Not here.");
  }
}
