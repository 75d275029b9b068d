package dev.pratique.cel.internal.policy;

import static dev.pratique.cel.internal.policy.Policies.CRON_JOB;
import static dev.pratique.cel.internal.policy.Policies.compile;
import static dev.pratique.cel.internal.policy.Policies.document;
import static dev.pratique.cel.internal.policy.Policies.forPods;
import static dev.pratique.cel.internal.policy.Policies.results;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.image.ImageSigner;
import dev.pratique.image.InMemoryRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageValidatingPolicyTest {
  private static final String TAG = "registry.example/app:v1";
  private static final String SIGNED =
      "images.containers.all(i, verifyImageSignatures(i, [attestors.ci]) > 0)";

  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private final ImageSigner ci =
      registry.newKeylessSigner("ci@example.com", "https://login.example");
  private final String pushed = registry.push(TAG);
  private final String pinned = TAG + pushed.substring(pushed.indexOf('@'));

  private static String policy(String validation, String more) {
    return forPods(
        "ImageValidatingPolicy",
        """
        matchImageReferences: [{glob: 'registry.example/app:v*'}]
        attestors: [{name: ci, cosign: {keyless: {identities: [{subject: ci@example.com, issuer: 'https://login.example'}]}}}]
        validations: [{expression: "%s", message: unsigned}]
        %s
        """
            .formatted(validation, more));
  }

  private static String pod(String image) {
    return "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, labels: {stage: old}}, spec: {containers: [{name: app, image: '"
        + image
        + "'}]}}";
  }

  private PolicySet set(String policies) {
    return compile(PolicyEngine.builder().extension(registry.settings()), policies);
  }

  private Decision create(String policies, String image) {
    return set(policies).evaluate(Request.create(pod(image)));
  }

  @Test
  void aTagIsPinnedAndThenVerified() {
    assertThat(results(create(policy(SIGNED, ""), TAG))).containsExactly("FAIL unsigned");
    ci.sign(pushed);
    Decision decision = create(policy(SIGNED, ""), TAG);
    assertThat(results(decision)).containsExactly("PASS success");
    assertThat(decision.patchedResource().at("/spec/containers/0/image").asText())
        .isEqualTo(pinned);
    assertThat(
            set(policy(SIGNED, ""))
                .evaluate(Request.create(CRON_JOB.replace("app:1", TAG)))
                .patchedResource()
                .at("/spec/jobTemplate/spec/template/spec/containers/0/image")
                .asText())
        .isEqualTo(pinned);
  }

  @Test
  void pinningDoesNotTakeAnImageOutOfThePolicysSight() {
    String byExpression =
        policy(SIGNED, "")
            .replace("{glob: 'registry.example/app:v*'}", "{expression: \"ref.endsWith(':v1')\"}");
    assertThat(results(create(byExpression, TAG))).containsExactly("FAIL unsigned");
    assertThat(results(create(policy(SIGNED, "").replace("v*", "v1"), TAG)))
        .containsExactly("FAIL unsigned");
  }

  @Test
  void aTagThatCannotBeResolvedIsAnErrorUnderThePolicysAction() {
    String missing = "registry.example/app:v2";
    assertThat(create(policy(SIGNED, ""), missing).denialMessage().orElseThrow())
        .startsWith(
            "Policy p error: failed to update digest: failed to resolve digest for image "
                + missing);
    assertThat(create(policy(SIGNED, "validationActions: [Audit]"), missing).allowed()).isTrue();
  }

  @Test
  void aTagThatIsNotPinnedFailsUnlessThatIsSwitchedOff() {
    ci.sign(pushed);
    assertThat(
            results(create(policy(SIGNED, "validationConfigurations: {mutateDigest: false}"), TAG)))
        .containsExactly("FAIL image " + TAG + " does not have a digest");
    Decision lenient =
        create(
            policy(SIGNED, "validationConfigurations: {mutateDigest: false, verifyDigest: false}"),
            TAG);
    assertThat(results(lenient)).containsExactly("PASS success");
    assertThat(lenient.patch()).isEmpty();
  }

  @Test
  void imagesHoldsOnlyWhatIsMatched() {
    Decision decision =
        create(
            policy("images.containers == [] && images.initContainers == []", ""),
            "other.example/app:v1");
    assertThat(results(decision)).containsExactly("PASS success");
    assertThat(decision.patch()).isEmpty();
  }

  @Test
  void everyMatchedImageHasToBeVerifiedBySomePolicy() {
    String catchAll = policy("true", "");
    String later = policy(SIGNED.replace("> 0", ">= 0"), "").replace("{name: p}", "{name: q}");
    assertThat(results(create(catchAll, pinned)))
        .containsExactly(
            "FAIL image "
                + pinned
                + " is not verified: no policy performed a signature or attestation check on it");
    assertThat(results(create(catchAll + later, pinned)))
        .containsOnly("FAIL image " + pinned + " failed signature or attestation verification");
    assertThat(
            create(policy("true", "validationConfigurations: {required: false}"), pinned).allowed())
        .isTrue();
    ci.sign(pushed);
    assertThat(results(create(catchAll + later, pinned)))
        .containsExactly("PASS success", "PASS success");
  }

  @Test
  void aNamespacedPolicyCannotVouchForAnImageToTheCluster() {
    ci.sign(pushed);
    String tenant =
        policy(SIGNED, "")
            .replace("kind: Image", "kind: NamespacedImage")
            .replace("{name: p}", "{name: t, namespace: shop}");
    assertThat(create(tenant, pinned).allowed()).isTrue();
    assertThat(create(policy("true", "") + tenant, pinned).denialMessage().orElseThrow())
        .contains("is not verified");
  }

  @Test
  void whatLeavesAnImageAloneIsNeitherBlockedNorPinnedNorLookedUp() {
    PolicySet policies = set(policy(SIGNED, ""));
    int calls = registry.requestCount();
    Decision updated = policies.evaluate(Request.update(pod(TAG), pod(TAG).replace("old", "new")));
    assertThat(updated.allowed()).isTrue();
    assertThat(updated.patch()).isEmpty();
    assertThat(policies.evaluate(Request.delete(pod(TAG))).results()).isEmpty();
    assertThat(registry.requestCount()).isEqualTo(calls);
    assertThat(
            policies.evaluate(Request.update(pod("registry.example/app:v0"), pod(TAG))).allowed())
        .isFalse();
  }

  @Test
  void validationsThatReadTheObjectExcuseOnlyAnOldViolation() {
    PolicySet policies =
        set(policy(SIGNED + "\"}, {expression: \"object.metadata.labels.stage != 'bad'", ""));
    assertThat(
            policies.evaluate(Request.update(pod(TAG), pod(TAG).replace("old", "new"))).allowed())
        .isTrue();
    assertThat(
            policies.evaluate(Request.update(pod(TAG), pod(TAG).replace("old", "bad"))).allowed())
        .isFalse();
    String terminating =
        pod(TAG)
            .replace(
                "labels:", "deletionTimestamp: '2030-01-01T00:00:00Z', finalizers: [f], labels:");
    int calls = registry.requestCount();
    assertThat(
            policies
                .evaluate(Request.update(terminating, terminating.replace("[f]", "[]")))
                .allowed())
        .isTrue();
    assertThat(registry.requestCount()).isEqualTo(calls);
  }

  @Test
  void anUnsignedImageDoesNotExcuseAnotherFaultInTheSameValidation() {
    PolicySet policies = set(policy(SIGNED + " && object.metadata.labels.stage != 'bad'", ""));

    assertThat(
            policies.evaluate(Request.update(pod(TAG), pod(TAG).replace("old", "new"))).allowed())
        .isTrue();
    assertThat(
            policies.evaluate(Request.update(pod(TAG), pod(TAG).replace("old", "bad"))).allowed())
        .isFalse();
  }

  @Test
  void anUpdateThatAddsTheSelectedLabelIsCheckedLikeACreation() {
    PolicySet policies =
        set(
            policy(SIGNED, "")
                .replace(
                    "{resourceRules:",
                    "{objectSelector: {matchLabels: {stage: new}}, resourceRules:"));
    String selected = pod(pinned).replace("old", "new");

    assertThat(results(policies.evaluate(Request.update(pod(pinned), selected))))
        .containsExactly("FAIL unsigned");
    assertThat(policies.evaluate(Request.update(selected, selected)).allowed()).isTrue();
  }

  @Test
  void anUpdateThatBringsAnObjectIntoScopeIsCheckedLikeACreation() {
    PolicySet policies =
        set(
            policy(
                SIGNED,
                "matchConditions: [{name: c, expression: object.metadata.labels.stage == 'new'}]"));
    assertThat(
            results(
                policies.evaluate(Request.update(pod(pinned), pod(pinned).replace("old", "new")))))
        .containsExactly("FAIL unsigned");
  }

  @Test
  void aDebugContainerIsRequiredToBeVerified() {
    String debugged =
        pod("other.example/app")
            .replace(
                "spec: {", "spec: {ephemeralContainers: [{name: d, image: '" + pinned + "'}], ");
    assertThat(
            set(policy(SIGNED, ""))
                .evaluate(
                    Request.update(pod("other.example/app"), debugged)
                        .withSubresource("v1", "Pod", "ephemeralcontainers"))
                .denialMessage()
                .orElseThrow())
        .contains("is not verified");
  }

  @Test
  void anImageThatAnExceptionListsNeedsNoDigestOrSignature() {
    String exception =
        document(
            "PolicyException",
            "{policyRefs: [{name: p, kind: ImageValidatingPolicy}], images: ['" + TAG + "']}");
    Decision decision =
        create(
            policy("images.containers.all(i, i in exceptions.allowedImages)", "") + exception, TAG);
    assertThat(results(decision)).containsExactly("PASS success");
    assertThat(decision.patch()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      '^ci@.*' | PASS success
      '^' + object.metadata.name + '@.*' | FAIL unsigned
      '' | ERROR failed to evaluate policy: the attestor's expression at /cosign/keyless/identities/0 gave an empty string
      """)
  void aSubjectMayBeComputed(String expression, String result) {
    ci.sign(pushed);
    assertThat(
            results(
                create(
                    policy(SIGNED, "")
                        .replace(
                            "subject: ci@example.com", "subjectExpression: \"" + expression + "\""),
                    pinned)))
        .containsExactly(result);
  }

  @Test
  void aComputedTrustedRootReplacesTheHosts() {
    ci.sign(pushed);
    assertThat(
            results(
                create(
                    policy(SIGNED, "")
                        .replace(
                            "cosign: {", "cosign: {trustedRoot: {expression: \"'{' + '}'\"}, "),
                    pinned)))
        .singleElement()
        .asString()
        .doesNotStartWith("PASS");
  }
}
