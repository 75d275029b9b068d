package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Policies that the API server runs itself. */
class NativePoliciesIT extends SharedCluster {
  private static final String POLICY =
      """
      apiVersion: policies.kyverno.io/v1
      kind: %s
      metadata: {name: maps}
      spec:
        autogen: {%s: {enabled: %s}}
        evaluation: {background: {enabled: false}}
        matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]}
        %s
      """;

  private static boolean isCalled(String side) {
    return cluster.webhooks(side).findValues("resources").toString().contains("configmaps");
  }

  /** Waits for a condition, and checks that the policy holds at every look. */
  private static void awaitWhile(String what, BooleanSupplier condition, Runnable enforced) {
    cluster.await(
        what,
        () -> {
          boolean reached = condition.getAsBoolean();
          enforced.run();
          return reached;
        });
  }

  @Test
  void aValidatingPolicyChangesHandsBothWaysWithoutAGap() {
    String checks =
        "validations: [{expression: \"object.metadata.name != 'm'\", message: Not here.}]";
    Consumer<Boolean> store =
        on ->
            cluster.plane.apply(
                POLICY.formatted("ValidatingPolicy", "validatingAdmissionPolicy", on, checks));
    Runnable denies = () -> assertThat(tryConfigMap("prod").message()).contains("Not here.");
    store.accept(false);
    cluster.await("the webhook", () -> !tryConfigMap("prod").succeeded());

    store.accept(true);
    awaitWhile("the webhook to go", () -> !isCalled("validating"), denies);
    assertThat(tryConfigMap("prod").message()).contains("ValidatingAdmissionPolicy 'vpol-maps'");
    assertThat(tryConfigMap("kube-system").succeeded()).isTrue();
    assertThat(
            cluster
                .get("/apis/policies.kyverno.io/v1/validatingpolicies/maps")
                .at("/status/generated")
                .asBoolean())
        .isTrue();

    store.accept(false);
    awaitWhile(
        "the native policy to go",
        () -> tryConfigMap("prod").message().contains("admission webhook"),
        denies);
  }

  @Test
  void aMutatingPolicyBecomesANativeOneThatGoesWithIt() {
    String label =
        "mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: \"Object{metadata: Object.metadata{labels: {'seen': 'yes'}}}\"}}]";
    String generated =
        "/apis/admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicies/mpol-maps";
    BooleanSupplier labels = () -> tryConfigMap("prod").body().at("/metadata/labels").has("seen");
    cluster.plane.apply(POLICY.formatted("MutatingPolicy", "mutatingAdmissionPolicy", true, label));
    cluster.await("the mutation", () -> labels.getAsBoolean() && cluster.has(generated));

    awaitWhile(
        "the webhook to go",
        () -> !isCalled("mutating"),
        () -> assertThat(labels.getAsBoolean()).isTrue());

    cluster.must("DELETE", "/apis/policies.kyverno.io/v1/mutatingpolicies", "");
    cluster.await(
        "the native policy to go", () -> !cluster.has(generated) && !labels.getAsBoolean());
  }
}
