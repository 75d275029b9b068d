package dev.pratique;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.source.InMemoryCluster;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Mallory administers the namespace {@code tenant}, and has given herself a Role there. */
class RolesOfOtherNamespacesTest {
  private static final String BINDING =
      """
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {namespace: tenant, name: own}
      roleRef: {kind: Role, name: admin}
      subjects: [{kind: User, name: mallory}]
      """;

  private static boolean admits(String namespace, String rule, List<String> excludedRoles)
      throws Exception {
    PolicySet policies =
        PolicyEngine.builder()
            .sources(InMemoryCluster.of(Manifests.text(BINDING)))
            .build()
            .compile(
                Manifests.text(
                    """
                    apiVersion: kyverno.io/v1
                    kind: ClusterPolicy
                    metadata: {name: p}
                    spec:
                      background: false
                      rules: [{name: r, match: {resources: {kinds: [ConfigMap]}}, validate: {failureAction: Enforce, deny: {}}, %s}]
                    """
                        .formatted(rule)))
            .orElseThrow();
    String review =
        """
        {"request": {"uid": "u", "operation": "CREATE", "namespace": "%s", "userInfo": {"username": "mallory"},
          "kind": {"version": "v1", "kind": "ConfigMap"},
          "object": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}}}
        """
            .formatted(namespace);
    return AdmissionWebhook.builder(() -> policies)
        .excludeRoles(excludedRoles)
        .build()
        .validate(review.getBytes(UTF_8), Deadline.after(Duration.ofMinutes(1)))
        .allowed();
  }

  @ParameterizedTest
  @CsvSource({
    "*:admin, tenant, true",
    "*:admin, prod, false",
    "ten*:admin, prod, false",
    "*admin, prod, false",
    "tenant:*, prod, true"
  })
  void anExclusionReachesOtherNamespacesOnlyFromOneThatItNames(
      String entry, String namespace, boolean admitted) throws Exception {
    assertThat(admits(namespace, "", List.of(entry))).isEqualTo(admitted);
  }

  @ParameterizedTest
  @CsvSource({"tenant, true", "prod, false"})
  void theVariableHasOnlyTheRolesInTheRequestsNamespace(String namespace, boolean admitted)
      throws Exception {
    String unlessAdmin =
        "preconditions: {all: [{key: \"{{ join(',', request.roles || ['none']) }}\", operator: NotEquals, value: '*:admin'}]}";
    assertThat(admits(namespace, unlessAdmin, List.of())).isEqualTo(admitted);
  }

  @ParameterizedTest
  @CsvSource({"tenant:admin, true", "*:admin, false"})
  void aRuleNamesARoleInFull(String role, boolean admitted) throws Exception {
    assertThat(admits("prod", "exclude: {roles: ['" + role + "']}", List.of())).isEqualTo(admitted);
  }
}
