package dev.pratique.kubernetes.internal.webhook;

import static dev.pratique.kubernetes.TestPolicies.DENY;
import static dev.pratique.kubernetes.TestPolicies.oneRule;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.StoredPolicies;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RegistrarTest {
  private static final String API = "admissionregistration.k8s.io/v1";
  private static final Ref WEBHOOKS =
      new Ref(API, "ValidatingWebhookConfiguration", "", "pratique");
  private static final Ref NATIVE = new Ref(API, "ValidatingAdmissionPolicy", "", "cpol-p");
  private static final Ref BINDING =
      new Ref(API, "ValidatingAdmissionPolicyBinding", "", "cpol-p-binding");
  private static final PolicyId POLICY = new PolicyId("kyverno.io", "ClusterPolicy", "", "p");

  private final StoredPolicies stored = new StoredPolicies();
  private final Resources resources = stored.connection.resources();
  private volatile ConfiguredValues configured = ConfiguredValues.NONE;
  private Registrar registrar = start(true);

  private Registrar start(boolean nativePolicies) {
    return new Registrar(
        stored.connection,
        stored.policies,
        new Configurations("pratique", path -> Trees.object().put("url", path)),
        () -> Optional.of(configured.scope(Set.of("own"))),
        new CallerKey(resources, "own", stored.clock()),
        new Registrar.Settings(nativePolicies, "", stored.clock()));
  }

  @AfterEach
  void stop() {
    registrar.close();
    stored.close();
  }

  private boolean isCalledForSecrets() {
    return stored.get(WEBHOOKS).findValues("resources").toString().contains("secrets");
  }

  private void storeCel(boolean generate, String expression) {
    stored.store(
        oneRule(
            "p",
            "",
            "kinds: [Secret]",
            "validate: {failureAction: Enforce, cel: {generate: %s, expressions: [{expression: '%s'}]}}"
                .formatted(generate, expression)));
    registrar.await();
  }

  private void letNativePoliciesTakeEffect() {
    // A late event of the watch may have a resource written again, which starts its wait anew.
    Eventually.holds(
        "the webhook to go",
        () -> {
          stored.pass(NativePolicies.TAKING_EFFECT);
          registrar.await();
          return !isCalledForSecrets();
        });
  }

  @Test
  void webhooksFollowThePoliciesAndAreRestored() {
    Ref policy = stored.store(oneRule("p", "", "kinds: [Secret]", DENY));
    Eventually.holds("the webhook", this::isCalledForSecrets);

    resources.merge(WEBHOOKS, "", FakeApiServer.yaml("webhooks: []"));
    Eventually.holds("the edit to be undone", this::isCalledForSecrets);
    resources.delete(WEBHOOKS);
    Eventually.holds("the deletion to be undone", this::isCalledForSecrets);

    resources.delete(policy);
    Eventually.holds("the webhook to go", () -> !isCalledForSecrets());
  }

  @Test
  void theRegisteredTokenChangesWithTheHour() {
    stored.store(oneRule("p", "", "kinds: [Secret]", DENY));
    registrar.await();
    JsonNode first = stored.get(WEBHOOKS).at("/webhooks/0/clientConfig");

    stored.pass(Duration.ofHours(1));
    registrar.await();

    assertThat(stored.get(WEBHOOKS).at("/webhooks/0/clientConfig")).isNotEqualTo(first);
  }

  @Test
  void theOperatorsSelectorsAndAnnotationsComeAndGo() {
    stored.store(oneRule("p", "", "kinds: [Secret]", DENY));
    configured =
        configured.updatedBy(
            FakeApiServer.yaml(
                """
        data: {webhooks: '[{"objectSelector": {"matchLabels": {"a": "b"}}}]', webhookAnnotations: '{"c": "d"}'}"""));
    registrar.await();
    assertThat(stored.get(WEBHOOKS).at("/webhooks/0/objectSelector/matchLabels/a").asText())
        .isEqualTo("b");
    assertThat(stored.get(WEBHOOKS).at("/metadata/annotations/c").asText()).isEqualTo("d");

    configured = ConfiguredValues.NONE;
    registrar.await();
    assertThat(stored.get(WEBHOOKS).at("/webhooks/0/objectSelector")).isEmpty();
    assertThat(stored.get(WEBHOOKS).at("/metadata/annotations")).isEmpty();
  }

  @Test
  void aPolicyLosesItsWebhookOnlyWhileItsNativePolicyIsInForce() {
    storeCel(true, "1 < 2");
    assertThat(stored.get(NATIVE).at("/spec/validations/0/expression").asText()).isEqualTo("1 < 2");
    assertThat(stored.get(BINDING).at("/spec/matchResources").toString()).contains("NotIn", "own");
    assertThat(registrar.nativeOf(POLICY).generated()).isTrue();
    assertThat(isCalledForSecrets()).isTrue();
    letNativePoliciesTakeEffect();

    storeCel(true, "1 < 3");
    assertThat(stored.get(NATIVE).at("/spec/validations/0/expression").asText()).isEqualTo("1 < 3");
    assertThat(isCalledForSecrets()).isTrue();
    letNativePoliciesTakeEffect();

    resources.delete(BINDING);
    Eventually.holds("the binding", () -> stored.get(BINDING).has("spec"));
    assertThat(isCalledForSecrets()).isTrue();
  }

  @Test
  void aNativePolicyIsDeletedOnlyOnceTheWebhookIsBack() {
    storeCel(true, "1 < 2");
    letNativePoliciesTakeEffect();
    stored.server.requests().clear();

    storeCel(false, "1 < 2");
    Eventually.holds(
        "the deletions",
        () -> stored.get(NATIVE).isMissingNode() && stored.get(BINDING).isMissingNode());

    assertThat(
            stored.server.requests().stream()
                .filter(it -> it.matches("(PUT|DELETE) /apis/admissionregistration.*"))
                .map(it -> it.substring(0, it.indexOf(' '))))
        .containsExactly("PUT", "DELETE", "DELETE");
  }

  @Test
  void somebodyElsesNativePolicyIsNeitherReplacedNorBound() {
    resources.create(
        FakeApiServer.yaml(
            "{apiVersion: "
                + API
                + ", kind: ValidatingAdmissionPolicy, metadata: {name: cpol-p}, spec: {theirs: true}}"));

    storeCel(true, "1 < 2");
    stored.pass(Duration.ofMinutes(1));
    registrar.await();

    assertThat(stored.get(NATIVE).path("spec")).hasToString("{\"theirs\":true}");
    assertThat(stored.get(BINDING).isMissingNode()).isTrue();
    assertThat(registrar.nativeOf(POLICY).message()).contains("was not generated for this policy");
    assertThat(isCalledForSecrets()).isTrue();
  }

  @Test
  void switchingNativePoliciesOffDeletesOursAndLeavesKyvernos() {
    storeCel(true, "1 < 2");
    letNativePoliciesTakeEffect();
    registrar.close();
    ObjectNode kyvernos = stored.get(NATIVE).deepCopy();
    kyvernos
        .withObject("/metadata")
        .put("name", "cpol-a")
        .retain("name", "labels", "ownerReferences");
    resources.create(kyvernos);

    registrar = start(false);

    Eventually.holds(
        "the deletions",
        () -> stored.get(NATIVE).isMissingNode() && stored.get(BINDING).isMissingNode());
    registrar.await();
    assertThat(isCalledForSecrets()).isTrue();
    assertThat(registrar.nativeOf(POLICY).generated()).isFalse();
    assertThat(stored.get(Ref.of(kyvernos)).has("spec")).isTrue();
  }
}
