package dev.pratique.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs in every host, and touches each library that a host may have in another version. */
class EngineTest {
  static final PolicySet POLICIES =
      PolicyEngine.create()
          .compile(
              Manifests.text(
                  """
                  apiVersion: kyverno.io/v1
                  kind: ClusterPolicy
                  metadata: {name: label}
                  spec:
                    rules:
                    - name: label
                      match: {resources: {kinds: [Pod]}}
                      mutate:
                        patchStrategicMerge:
                          metadata: {labels: {app: "{{ to_upper(request.object.metadata.name) }}"}}
                  ---
                  apiVersion: policies.kyverno.io/v1
                  kind: ValidatingPolicy
                  metadata: {name: memory}
                  spec:
                    validationActions: [Deny]
                    matchConstraints:
                      resourceRules:
                      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
                    validations:
                    - expression: timestamp('2026-01-01T00:00:00Z') + duration('1h') > timestamp(0) && 'a'.matches('^a$')
                    - expression: object.spec.containers.all(c, quantity(c.resources.limits.memory).isLessThan(quantity('2Gi')))
                      message: too much memory
                  """))
          .orElseThrow();

  private static Decision decide(String memory) {
    String pod =
        """
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "%s": 1,
         "spec": {"containers": [{"name": "a", "resources": {"limits": {"memory": "%s"}}}]}}
        """;
    return POLICIES.evaluate(Request.create(pod.formatted("k".repeat(60_000), memory)));
  }

  @Test
  void bothDialectsDecide() {
    assertThat(decide("4Gi").denialMessage()).get().asString().contains("too much memory");
    Decision small = decide("1Gi");
    assertThat(small.allowed()).isTrue();
    assertThat(small.patchJson()).contains("{\"app\":\"A\"}");
    assertThat(Manifests.toYaml(small.patchedResource())).contains("  labels:\n    app: A\n");
  }

  @Test
  void readsLongListsAndBeans() {
    String list =
        "{\"items\": [" + "{\"spec\": {}},".repeat(90_000) + "{}], \"kind\": \"PodList\"}";
    assertThat(Manifests.text(list).read())
        .hasSize(90_001)
        .allMatch(pod -> pod.tree().path("kind").asText().equals("Pod"));
    record Widget(String kind, String unset, Map<String, Instant> spec) {}
    assertThat(Request.create(new Widget("Widget", null, Map.of("at", Instant.EPOCH))).resource())
        .hasToString("{\"kind\":\"Widget\",\"spec\":{\"at\":\"1970-01-01T00:00:00Z\"}}");
  }

  @Test
  void theHostKeepsItsOwnProtobuf() throws ReflectiveOperationException {
    String expected = System.getProperty("host.protobuf");
    Object location = getClass().getResource("/com/google/protobuf/Struct.class");
    if (expected.equals("none")) {
      assertThat(location).isNull();
    } else {
      assertThat(location).asString().contains("/protobuf-java-" + expected);
      assertThat(
              Class.forName("com.google.protobuf.Struct").getMethod("getDescriptor").invoke(null))
          .isNotNull();
    }
  }
}
