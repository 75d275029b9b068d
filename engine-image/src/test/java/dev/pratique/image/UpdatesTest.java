package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.deployment;
import static dev.pratique.image.Policies.json;
import static dev.pratique.image.Policies.key;
import static dev.pratique.image.Policies.policy;
import static dev.pratique.image.Policies.quoted;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.rule;
import static dev.pratique.image.Policies.untagged;
import static dev.pratique.image.Policies.verifyImages;
import static dev.pratique.image.Policies.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Updates and deletion: nothing gets stuck, and no unverified image gets in. */
class UpdatesTest {
  private static final String SIGNED = "registry.example/app:signed";
  private static final String UNSIGNED = "registry.example/app:unsigned";
  private static final String RUNNING =
      "'preconditions':{'all':[{'key':'{{ request.object.spec.replicas }}','operator':'GreaterThan','value':0}]},";

  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private final ImageSigner signer = registry.newKeySigner();
  private final String signedDigest = registry.push(SIGNED);
  private final String unsignedDigest = registry.push(UNSIGNED);
  private final String verifyRule =
      rule("r", "Deployment", RUNNING + verifyImages(attestors(key(signer))));
  private final String pinRule =
      rule("pin", "Deployment", RUNNING + verifyImages("'mutateDigest':true"));
  private PolicySet policies = compile(registry.settings(), policy(verifyRule));

  @BeforeEach
  void sign() {
    signer.sign(SIGNED);
  }

  /** Decides as a cluster does, in two calls, and checks that one evaluation agrees. */
  private Decision admit(JsonNode old, JsonNode now) {
    Function<JsonNode, Request> request =
        object -> old == null ? Request.create(object) : Request.update(old, object);
    Decision mutation =
        policies.evaluate(
            request.apply(now), EvaluationOptions.defaults().withPhases(Phase.MUTATE));
    Decision validation = validate(request.apply(mutation.patchedResource()));
    Decision whole = policies.evaluate(request.apply(now));
    assertThat(whole.allowed()).isEqualTo(mutation.allowed() && validation.allowed());
    return whole;
  }

  private Decision validate(Request request) {
    return policies.evaluate(request, EvaluationOptions.defaults().withPhases(Phase.VALIDATE));
  }

  private void assertLeftAlone(Decision decision, Status status) {
    assertThat(decision.results()).isNotEmpty().allMatch(result -> result.status() == status);
    assertThat(decision.patch()).isEmpty();
    assertThat(registry.requestCount()).isZero();
  }

  private static JsonNode terminating(JsonNode resource) {
    return with(
        with(resource, "metadata/deletionTimestamp", "'2026-01-01T00:00:00Z'"),
        "metadata/finalizers",
        "['foregroundDeletion']");
  }

  private static String image(Decision decision) {
    return decision.patchedResource().at("/spec/template/spec/containers/0/image").asText();
  }

  @Test
  void deletionIsNotChecked() {
    assertThat(policies.evaluate(Request.delete(deployment(1, UNSIGNED))).results()).isEmpty();
    assertThat(registry.requestCount()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {UNSIGNED, "Not An Image"})
  void theGarbageCollectorMayRemoveItsFinalizer(String image) {
    JsonNode old = terminating(deployment(1, image));
    JsonNode now =
        with(
            with(with(old, "metadata/finalizers", "[]"), "metadata/resourceVersion", "'2'"),
            "status",
            "{'replicas':0}");
    assertLeftAlone(admit(old, now), Status.SKIP);
  }

  @Test
  void notEvenAPreconditionThatFailsHoldsUpADeletion() {
    String context =
        "'context':[{'name':'data','imageRegistry':{'reference':'registry.example/gone:1'}}],";
    String precondition =
        "'preconditions':{'all':[{'key':'{{ data.image }}','operator':'NotEquals','value':'x'}]},";
    policies =
        compile(
            registry.settings(),
            policy(
                rule(
                    "r",
                    "Deployment",
                    context + precondition + verifyImages(attestors(key(signer))))));
    JsonNode old = terminating(deployment(1, UNSIGNED));
    assertLeftAlone(admit(old, with(old, "metadata/finalizers", "[]")), Status.SKIP);
  }

  @Test
  void aTimestampFromTheClientExemptsNothing() {
    assertThat(admit(null, terminating(deployment(1, UNSIGNED))).allowed()).isFalse();
    assertThat(admit(deployment(1, signedDigest), terminating(deployment(1, UNSIGNED))).allowed())
        .isFalse();
  }

  @Test
  void aTerminatingObjectTakesNoNewImage() {
    JsonNode now = with(terminating(deployment(1, unsignedDigest)), "metadata/finalizers", "[]");
    assertThat(admit(terminating(deployment(1, signedDigest)), now).allowed()).isFalse();
  }

  @Test
  void aTerminatingObjectDoesNotComeIntoScopeUnchecked() {
    assertThat(
            admit(
                    terminating(deployment(0, unsignedDigest)),
                    terminating(deployment(3, unsignedDigest)))
                .allowed())
        .isFalse();
  }

  @Test
  void aBareTagMayBeSyncedAndScaled() {
    JsonNode now =
        with(
            deployment(5, UNSIGNED),
            "metadata/annotations",
            "{'argocd.argoproj.io/tracking-id':'shop'}");
    assertLeftAlone(admit(deployment(1, UNSIGNED), now), Status.SKIP);
  }

  @Test
  void soMayOneUnderARuleThatOnlyPins() {
    policies = compile(registry.settings(), policy(pinRule));
    JsonNode old = deployment(1, UNSIGNED);
    assertLeftAlone(admit(old, with(old, "metadata/labels", "{'synced':'yes'}")), Status.SKIP);
    assertLeftAlone(
        admit(terminating(old), with(terminating(old), "metadata/finalizers", "[]")), Status.SKIP);
  }

  @Test
  void aCarriedOverDigestPassesWhateverElseChanges() {
    JsonNode old = deployment(1, unsignedDigest);
    assertLeftAlone(
        admit(old, with(old, "spec/template/metadata", "{'labels':{'v':'2'}}")), Status.PASS);
  }

  @Test
  void soDoesATagIfNoDigestIsWanted() {
    policies =
        compile(
            registry.settings(),
            policy(
                rule(
                    "r",
                    "Deployment",
                    verifyImages("'verifyDigest':false," + attestors(key(signer))))));
    JsonNode old = deployment(1, UNSIGNED);
    assertLeftAlone(
        admit(old, with(old, "spec/template/metadata", "{'labels':{'v':'2'}}")), Status.PASS);
  }

  @Test
  void aChangedTemplateHasItsBareTagVerifiedAndPinned() {
    Function<String, Decision> restart =
        image ->
            admit(
                deployment(1, image),
                with(deployment(1, image), "spec/template/metadata", "{'labels':{'v':'2'}}"));
    assertThat(restart.apply(SIGNED).allowed()).isTrue();
    assertThat(image(restart.apply(SIGNED))).isEqualTo(signedDigest);
    assertThat(restart.apply(UNSIGNED).allowed()).isFalse();
  }

  @Test
  void scalingUpFromZeroIsLikeCreating() {
    Decision signed = admit(deployment(0, SIGNED), deployment(3, SIGNED));
    assertThat(signed.allowed()).isTrue();
    assertThat(image(signed)).isEqualTo(signedDigest);
    assertThat(admit(deployment(0, UNSIGNED), deployment(3, UNSIGNED)).allowed()).isFalse();
    assertThat(admit(deployment(0, unsignedDigest), deployment(3, unsignedDigest)).allowed())
        .isFalse();
  }

  @Test
  void anErrorOnTheOldObjectCarriesNothingOver() {
    ObjectNode old = deployment(1, unsignedDigest);
    ((ObjectNode) old.get("spec")).remove("replicas");
    assertThat(admit(old, deployment(1, unsignedDigest)).allowed()).isFalse();
  }

  @Test
  void droppingTheLabelThatExcludedAnObjectHasItVerified() {
    String selector =
        "{'any':[{'resources':{'kinds':['Deployment'],'selector':{'matchLabels':{'legacy':'yes'}}}}]}";
    JsonNode now = deployment(1, unsignedDigest);
    JsonNode old = with(now, "metadata/labels", "{'legacy':'yes'}");
    String exception =
        json("{'apiVersion':'kyverno.io/v2','kind':'PolicyException','metadata':{'name':'e','namespace':'shop'},'spec':{'exceptions':[{'policyName':'p','ruleNames':['r']}],'match':"
                + selector
                + "}}")
            .toString();
    for (PolicySet exempting :
        List.of(
            compile(
                registry.settings(),
                policy(
                    rule(
                        "r",
                        "Deployment",
                        "'exclude':" + selector + "," + verifyImages(attestors(key(signer)))))),
            compile(registry.settings(), policy(verifyRule), exception))) {
      policies = exempting;
      assertThat(admit(null, old).allowed()).isTrue();
      assertThat(admit(old, now).allowed()).isFalse();
    }
  }

  @Test
  void soHasDroppingTheAnnotationThatSkippedItsImage() {
    String skip = "'skipImageReferences':['{{ request.object.metadata.annotations.skip }}'],";
    policies =
        compile(
            registry.settings(),
            policy(rule("r", "Deployment", verifyImages(skip + attestors(key(signer))))));
    JsonNode old = with(deployment(1, unsignedDigest), "metadata/annotations", "{'skip':'*'}");
    assertThat(admit(null, old).allowed()).isTrue();
    assertThat(admit(old, with(old, "metadata/annotations", "{'skip':'none'}")).allowed())
        .isFalse();
  }

  @Test
  void alsoIfTheAnnotationIsReadThroughTheContext() {
    String context =
        "'context':[{'name':'skip','variable':{'jmesPath':'request.object.metadata.annotations.skip'}}],";
    String skip = "'skipImageReferences':['{{ skip }}'],";
    policies =
        compile(
            registry.settings(),
            policy(rule("r", "Deployment", context + verifyImages(skip + attestors(key(signer))))));
    JsonNode old = with(deployment(1, unsignedDigest), "metadata/annotations", "{'skip':'*'}");
    assertThat(admit(old, with(old, "spec/replicas", "2")).allowed()).isTrue();
    assertThat(admit(old, with(old, "metadata/annotations", "{'skip':'none'}")).allowed())
        .isFalse();
  }

  @Test
  void aLabelThatAsksForAnotherSignatureHasTheImageVerified() {
    signer.withAnnotations(Map.of("stage", "test")).sign(SIGNED);
    String stage = "'annotations':{'stage':'{{ request.object.metadata.labels.stage }}'},";
    policies =
        compile(
            registry.settings(),
            policy(rule("r", "Deployment", verifyImages(stage + attestors(key(signer))))));
    JsonNode old = with(deployment(1, signedDigest), "metadata/labels", "{'stage':'test'}");
    assertLeftAlone(admit(old, with(old, "spec/replicas", "2")), Status.PASS);
    assertThat(admit(old, with(old, "metadata/labels", "{'stage':'live'}")).allowed()).isFalse();
  }

  @Test
  void anImageSkippedForItsTagGetsThroughBothCallsButLendsTheTagToNoOther() {
    String skip = "'skipImageReferences':['*:unsigned'],";
    policies =
        compile(
            registry.settings(),
            policy(rule("r", "Deployment", verifyImages(skip + attestors(key(signer))))));
    assertThat(admit(null, deployment(1, UNSIGNED)).allowed()).isTrue();
    String other = registry.push("registry.example/app:other").replace(":other", ":unsigned");
    assertThat(validate(Request.create(deployment(1, other))).allowed()).isFalse();
  }

  @Test
  void anImageIsCarriedOverOnlyInItsOwnContainer() {
    assertThat(
            admit(deployment(1, unsignedDigest), deployment(1, unsignedDigest, unsignedDigest))
                .allowed())
        .isFalse();
    assertThat(
            admit(deployment(1, unsignedDigest), deployment(1, unsignedDigest, SIGNED)).allowed())
        .isTrue();
  }

  @Test
  void theScaleSubresourceHoldsNoImage() {
    JsonNode scale =
        json(
            "{'apiVersion':'autoscaling/v1','kind':'Scale','metadata':{'name':'web'},'spec':{'replicas':0}}");
    Request request =
        Request.update(scale, with(scale, "spec/replicas", "3"))
            .withSubresource("apps/v1", "Deployment", "scale");
    assertThat(policies.evaluate(request).results()).isEmpty();
  }

  @Test
  void aSelfWrittenAnnotationProvesNothing() {
    String claim = quoted("{\"" + untagged(unsignedDigest) + "\":\"pass\"}");
    JsonNode forged =
        with(
            deployment(1, unsignedDigest),
            "metadata/annotations",
            "{'kyverno.io/verify-images':" + claim + "}");
    for (String rule : List.of(verifyRule, pinRule)) {
      policies = compile(registry.settings(), policy(rule));
      assertThat(admit(null, forged).allowed()).isFalse();
      assertThat(results(validate(Request.create(forged))))
          .containsExactly("fail: unverified image " + untagged(unsignedDigest));
      assertThat(admit(with(forged, "spec/replicas", "0"), forged).allowed()).isFalse();
    }
  }

  @Test
  void aRuleWithoutAttestorsIsMetByAnother() {
    policies =
        compile(
            registry.settings(),
            policy(pinRule, rule("r", "Deployment", verifyImages(attestors(key(signer))))));
    assertThat(admit(null, deployment(1, SIGNED)).allowed()).isTrue();
    assertThat(admit(deployment(0, signedDigest), deployment(1, signedDigest)).allowed()).isTrue();
    assertThat(admit(deployment(0, unsignedDigest), deployment(1, unsignedDigest)).allowed())
        .isFalse();
  }

  @Test
  void theValidatingCallNoticesAnImageSwappedAfterMutation() {
    JsonNode mutated = admit(null, deployment(1, SIGNED)).patchedResource();
    assertThat(validate(Request.create(mutated)).allowed()).isTrue();
    JsonNode swapped =
        Json.shallowCopy(mutated).set("spec", deployment(1, unsignedDigest).get("spec"));
    assertThat(validate(Request.create(swapped)).allowed()).isFalse();
  }

  @Test
  void mutatingAgainChangesNothing() {
    assertThat(admit(null, admit(null, deployment(1, SIGNED)).patchedResource()).patch()).isEmpty();
  }
}
