package dev.pratique.kubernetes;

import static dev.pratique.kubernetes.TestPolicies.DENY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifests;
import dev.pratique.Operation;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicyStore;
import dev.pratique.kubernetes.internal.background.TestController;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.webhook.CallerKey;
import dev.pratique.kubernetes.internal.webhook.Configurations;
import dev.pratique.kubernetes.internal.webhook.ConfiguredValues;
import dev.pratique.kubernetes.internal.webhook.Registrar;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The registered webhooks and a replica's policies are never changed at the same moment. */
class MovedPoliciesTest {
  private static final String CONDITIONS =
      "webhookConfiguration: {matchConditions: [{name: c, expression: 'true'}]}";
  private static final String IGNORE = "failurePolicy: Ignore";

  private final PolicyStore store = PolicyEngine.create().newStore();
  private final AdmissionEndpoint replica =
      AdmissionEndpoint.builder(store::current, Exclusions.forControllerIn("pratique")).build();

  private static String classic(String settings) {
    return TestPolicies.oneRule("p", settings, "kinds: [ConfigMap]", DENY);
  }

  static Stream<List<String>> edits() {
    return Stream.of(
        List.of(
            classic(""), classic(IGNORE), classic(CONDITIONS), classic(CONDITIONS + "\n" + IGNORE)),
        List.of(TestPolicies.in("shop", classic("")), TestPolicies.in("shop", classic(IGNORE))));
  }

  private static List<String> registeredPaths(String... policies) {
    try (StoredPolicies stored = new StoredPolicies();
        Registrar registrar =
            new Registrar(
                stored.connection,
                stored.policies,
                new Configurations("pratique", path -> Trees.object().put("url", path)),
                () -> Optional.of(ConfiguredValues.NONE.scope(Set.of("own"))),
                new CallerKey(stored.connection.resources(), "own", stored.clock()),
                Registrar.Settings.DEFAULTS)) {
      Stream.of(policies).forEach(stored::store);
      registrar.await();
      String kind = "ValidatingWebhookConfiguration";
      return stored
          .get(new Ref("admissionregistration.k8s.io/v1", kind, "", "pratique"))
          .findValuesAsText("url")
          .stream()
          .filter(path -> path.startsWith("/validate"))
          .toList();
    }
  }

  private static int denials(AdmissionEndpoint endpoint, List<String> paths) throws Exception {
    JsonNode map = FakeApiServer.yaml(TestController.configMapWith("a", ""));
    byte[] review = Trees.bytes(TestController.review("alice", Operation.CREATE, map, null));
    int denials = 0;
    for (String path : paths) {
      denials += endpoint.answer(path, null, review).allowed() ? 0 : 1;
    }
    return denials;
  }

  @ParameterizedTest
  @MethodSource("edits")
  void aReplicaThatKnowsOnlyAnotherVersionThanTheRegisteredOneEnforcesIt(List<String> versions)
      throws Exception {
    for (String registered : versions) {
      List<String> paths = registeredPaths(registered);
      for (String known : versions) {
        store.put("p", Manifests.text(known));
        AdmissionEndpoint fresh =
            AdmissionEndpoint.builder(store::current, Exclusions.forControllerIn("pratique"))
                .build();
        assertThat(denials(fresh, paths)).as("%s under %s", known, paths).isOne();
      }
    }
  }

  @Test
  void anEditedPolicyIsEvaluatedByOneOfSeveralWebhooks() throws Exception {
    String harmless = "validate: {pattern: {kind: ConfigMap}}";
    String closed = TestPolicies.oneRule("closed", "", "kinds: [ConfigMap]", harmless);
    String open = TestPolicies.oneRule("open", IGNORE, "kinds: [ConfigMap]", harmless);
    store.put("closed", Manifests.text(closed));
    store.put("open", Manifests.text(open));
    List<String> versions = edits().findFirst().orElseThrow();

    for (String registered : versions) {
      List<String> paths = registeredPaths(closed, open, registered);
      for (String known : Stream.concat(Stream.of(registered), versions.stream()).toList()) {
        store.put("p", Manifests.text(known));
        assertThat(denials(replica, paths)).as("%s under %s", known, paths).isOne();
      }
    }
  }
}
