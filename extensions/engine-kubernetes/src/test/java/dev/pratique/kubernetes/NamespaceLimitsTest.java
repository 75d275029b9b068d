package dev.pratique.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Operation;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.internal.background.TestController;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.Trees;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamespaceLimitsTest {
  private static String labelling(String name) {
    return TestPolicies.oneRule(
        name,
        "",
        "kinds: [ResourceQuota, LimitRange, ConfigMap]",
        "mutate: {patchStrategicMerge: {metadata: {labels: {%s: x}}}}".formatted(name));
  }

  @ParameterizedTest
  @CsvSource({"controller, '', false", "controller, shop, true", "alice, '', true"})
  void noNamespacedPolicyChangesOrBlocksWhatTheControllerWritesForAClusterWideOne(
      String user, String generatorsNamespace, boolean tenantMay) throws Exception {
    String denying = TestPolicies.oneRule("denying", "", "kinds: [ConfigMap]", TestPolicies.DENY);
    PolicySet policies =
        TestPolicies.compile(
            labelling("wide") + "\n",
            TestPolicies.in("shop", labelling("tenant")),
            TestPolicies.in("shop", denying));
    AdmissionWebhook webhook =
        AdmissionWebhook.builder(() -> policies).generatingUser("controller"::equals).build();
    JsonNode object =
        FakeApiServer.yaml(
            TestController.configMapWith(
                "a",
                "generate.kyverno.io/policy-name: p, generate.kyverno.io/policy-namespace: '%s'"
                    .formatted(generatorsNamespace)));
    byte[] creation = Trees.bytes(TestController.review(user, Operation.CREATE, object, null));
    byte[] deletion = Trees.bytes(TestController.review(user, Operation.DELETE, null, object));

    JsonNode mutated =
        webhook.mutate(creation, Api.patiently()).decision().orElseThrow().patchedResource();
    assertThat(Trees.label(mutated, "wide")).isEqualTo("x");
    assertThat(mutated.at("/metadata/labels").has("tenant")).isEqualTo(tenantMay);
    assertThat(webhook.validate(creation, Api.patiently()).allowed()).isEqualTo(!tenantMay);
    assertThat(webhook.validate(deletion, Api.patiently()).allowed()).isEqualTo(!tenantMay);
  }

  @ParameterizedTest
  @CsvSource({"ResourceQuota, false", "LimitRange, false", "ConfigMap, true"})
  void onlyAClusterWidePolicyMutatesWhatLimitsANamespace(String kind, boolean tenantMay)
      throws Exception {
    try (StoredPolicies stored = new StoredPolicies()) {
      stored.store(labelling("wide"));
      stored.store(TestPolicies.in("shop", labelling("tenant")));
      JsonNode object =
          FakeApiServer.yaml(
              "{apiVersion: v1, kind: %s, metadata: {namespace: shop, name: a}}".formatted(kind));
      byte[] review = Trees.bytes(TestController.review("admin", Operation.UPDATE, object, object));

      AdmissionWebhook.Answer answer =
          AdmissionWebhook.builder(stored.policies::current)
              .build()
              .mutate(review, Api.patiently());

      JsonNode labels = answer.decision().orElseThrow().patchedResource().at("/metadata/labels");
      assertThat(answer.allowed()).isTrue();
      assertThat(labels.has("wide")).isTrue();
      assertThat(labels.has("tenant")).isEqualTo(tenantMay);
    }
  }
}
