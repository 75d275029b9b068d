package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.deployment;
import static dev.pratique.image.Policies.json;
import static dev.pratique.image.Policies.key;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.policy;
import static dev.pratique.image.Policies.quoted;
import static dev.pratique.image.Policies.resources;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.rule;
import static dev.pratique.image.Policies.secret;
import static dev.pratique.image.Policies.untagged;
import static dev.pratique.image.Policies.verifyImages;
import static dev.pratique.image.Policies.verifying;
import static dev.pratique.image.Policies.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.KeySource;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.spi.Lookup;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class VerifyImagesTest {
  private static final String TAG = "registry.example/app:v1";
  private static final String FAILED = "fail: failed to verify image " + TAG + ": ";

  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private final ImageSigner signer = registry.newKeySigner();
  private final String pinned = registry.push(TAG);

  private Decision decide(String policy, Object resource) {
    return compile(registry.settings(), policy).evaluate(Request.create(resource));
  }

  private String verdict(String fields) {
    return results(decide(verifying(fields), pod(TAG))).get(0);
  }

  @Test
  void pinsTheDigestThatItVerified() {
    signer.sign(TAG);
    Decision decision = decide(verifying(attestors(key(signer))), pod(TAG));
    assertThat(results(decision))
        .containsExactly("pass: verified image signatures for " + TAG, "pass: image verified");
    assertThat(decision.patchedResource().at("/spec/containers/0/image").asText())
        .isEqualTo(pinned);
    assertThat(
            decision
                .patchedResource()
                .at("/metadata/annotations/kyverno.io~1verify-images")
                .asText())
        .isEqualTo("{\"" + untagged(pinned) + "\":\"pass\"}");
  }

  @Test
  void writesTheVerdictOfEachRuleIntoTheScopedAnnotation() {
    signer.sign(TAG);
    Decision decision = decide(verifying(attestors(key(signer))), pod(TAG));
    RuleResult result = decision.results().get(0);
    assertThat(
            decision
                .patchedResource()
                .at("/metadata/annotations/kyverno.io~1verify-images-scoped")
                .asText())
        .isEqualTo(
            "{\"version\":1,\"policies\":{\"/%s\":{\"%s\":{\"%s\":\"pass\"}}}}",
            result.policy().name(), result.rule().name(), pinned.replace(":v1@", "@"));
  }

  @Test
  void namesTheFieldOfAnUnsignedImage() {
    signer.sign(TAG);
    String unsigned = registry.push("registry.example/sidecar:v1");
    Decision decision = decide(verifying(attestors(key(signer))), pod(TAG, unsigned));
    assertThat(decision.allowed()).isFalse();
    assertThat(decision.problems())
        .hasSize(2)
        .allSatisfy(
            problem -> {
              assertThat(problem.path()).contains("/spec/containers/1/image");
              assertThat(problem.violations().get(0).reason()).endsWith("no signatures found");
            });
  }

  @Test
  void checksInitAndEphemeralContainers() {
    for (String list : List.of("initContainers", "ephemeralContainers")) {
      JsonNode pod = with(pod(), "spec/" + list, "[{'name':'x','image':'" + TAG + "'}]");
      assertThat(decide(verifying(attestors(key(signer))), pod).allowed()).isFalse();
    }
  }

  @Test
  void appliesToControllersThroughAutogen() {
    signer.sign(TAG);
    Decision decision = decide(verifying(attestors(key(signer))), deployment(1, TAG));
    assertThat(decision.results())
        .hasSize(2)
        .allMatch(result -> result.rule().name().equals("autogen-r"));
    assertThat(decision.patchedResource().at("/spec/template/spec/containers/0/image").asText())
        .isEqualTo(pinned);
  }

  @Test
  void findsImagesWithExtractors() {
    signer.sign(TAG);
    String policy =
        policy(
            rule(
                "r",
                "Task",
                "'imageExtractors':{'Task':[{'path':'/spec/steps/*/image'}]},"
                    + verifyImages(attestors(key(signer)))));
    JsonNode task =
        json(
            "{'apiVersion':'tekton.dev/v1','kind':'Task','metadata':{'name':'t'},'spec':{'steps':[{'image':'"
                + TAG
                + "'}]}}");
    assertThat(decide(policy, task).patchedResource().at("/spec/steps/0/image").asText())
        .isEqualTo(pinned);
    String byVariable =
        "'preconditions':{'all':[{'key':'{{ length(keys(images.custom)) }}','operator':'Equals','value':1}]},";
    assertThat(
            decide(
                    policy.replace(
                        "\"verifyImages\"", byVariable.replace('\'', '"') + "\"verifyImages\""),
                    task)
                .results())
        .extracting(RuleResult::status)
        .containsExactly(Status.PASS, Status.PASS);
  }

  @Test
  void dockerHubNamesAreCompleted() {
    String image = registry.push("docker.io/library/nginx:1");
    signer.sign(image);
    assertThat(
            decide(verifying(attestors(key(signer))), pod("nginx:1"))
                .patchedResource()
                .at("/spec/containers/0/image")
                .asText())
        .isEqualTo(image.replace("library/", ""));
  }

  @Test
  void anImageOutsideTheReferencesHidesNoOther() {
    String policy =
        policy(
            rule(
                "r",
                "Pod",
                "'verifyImages':[{'imageReferences':['registry.example/*'],"
                    + attestors(key(signer))
                    + "}]"));
    assertThat(results(decide(policy, pod("other.example/proxy:1")))).isEmpty();
    assertThat(results(decide(policy, pod("other.example/proxy:1", pinned))))
        .contains("fail: unverified image " + untagged(pinned));
  }

  @Test
  void eachEntryJudgesItsOwnImagesWithItsOwnAction() {
    String tool = registry.push("tools.example/tool:1");
    String policy =
        policy(
            rule(
                "r",
                "Pod",
                "'verifyImages':[{'imageReferences':['tools.example/*'],'failureAction':'Audit','mutateDigest':false,"
                    + attestors(key(signer))
                    + "},{'imageReferences':['registry.example/*'],'failureAction':'Enforce',"
                    + attestors(key(signer))
                    + "}]"));
    assertThat(decide(policy, pod(tool, pinned)).allowed()).isFalse();
    signer.sign(TAG);
    Decision decision = decide(policy, pod(tool, pinned));
    assertThat(decision.allowed()).isTrue();
    assertThat(results(decision)).contains("fail: unverified image " + untagged(tool));
  }

  @Test
  void aMalformedImageTakesNoOtherIn() {
    JsonNode lenient =
        with(json(verifying(attestors(key(signer)))), "spec/failurePolicy", "'Ignore'");
    Decision decision = decide(lenient.toString(), pod(pinned, "Not An Image"));
    assertThat(decision.denialMessage().orElseThrow()).contains("failed to extract images");
  }

  @Test
  void validateCountsWithoutAttestationsToo() {
    signer.sign(TAG);
    String deny =
        "'deny':{'conditions':{'all':[{'key':'{{ image.tag }}','operator':'Equals','value':'v1'}]}}";
    assertThat(verdict(attestors(key(signer)) + ",'validate':{'message':'too old'," + deny + "}"))
        .isEqualTo("fail: validation in verifyImages failed: too old");
  }

  @Test
  void aSkippedImageIsPinnedAndWarnedAbout() {
    Decision decision =
        decide(verifying("'skipImageReferences':['*/app:*']," + attestors(key(signer))), pod(TAG));
    assertThat(decision.warnings())
        .containsExactly(
            "policy p.r: skipping image reference image " + TAG + ", policy p ruleName r");
    assertThat(decision.patchedResource().at("/spec/containers/0/image").asText())
        .isEqualTo(pinned);
  }

  @Test
  void countsNestedAttestors() {
    ImageSigner second = registry.newKeySigner();
    String either =
        "{'attestor':{'count':1,'entries':["
            + key(registry.newKeySigner())
            + ","
            + key(second)
            + "]}}";
    signer.sign(TAG);
    assertThat(verdict(attestors(key(signer), either)))
        .startsWith(
            FAILED + ".attestors[0].entries[1].attestor.entries[0].keys: no matching signatures: ")
        .contains("; .attestors[0].entries[1].attestor.entries[1].keys: ");
    second.sign(TAG);
    assertThat(verdict(attestors(key(signer), either))).startsWith("pass");
  }

  @Test
  void everyKeyInOneFieldHasToSign() {
    signer.sign(TAG);
    String both =
        "{'keys':{'publicKeys':" + quoted(signer.pem() + registry.newKeySigner().pem()) + "}}";
    assertThat(verdict(attestors(both))).startsWith(FAILED + ".attestors[0].entries[1].keys:");
    assertThat(verdict("'attestors':[{'count':1,'entries':[" + both + "]}]")).startsWith("pass");
  }

  @Test
  void aSignatureDoesNotCarryOverToAnotherImage() {
    signer.sign(TAG);
    String forged = registry.push("registry.example/app:forged");
    String signatures = "sha256-" + pinned.substring(pinned.length() - 64) + ".sig";
    ImageRegistry replaying =
        request ->
            registry.fetch(
                request.reference().endsWith(".sig")
                    ? RegistryRequest.of(
                        request.kind(),
                        request.registry(),
                        request.repository(),
                        signatures,
                        request.deadline())
                    : request);
    PolicySet policies =
        compile(
            registry.settings().toBuilder().registry(replaying).build(),
            verifying(attestors(key(signer))));
    assertThat(results(policies.evaluate(Request.create(pod(forged)))).get(0))
        .contains("invalid or missing digest in claim");
  }

  @Test
  void contentThatDiffersFromItsDigestIsRefused() {
    signer.sign(TAG);
    ImageRegistry tampering =
        request ->
            request.kind() == RegistryRequest.Kind.BLOB
                ? RegistryReply.found("{}".getBytes(UTF_8))
                : registry.fetch(request);
    PolicySet policies =
        compile(
            registry.settings().toBuilder().registry(tampering).build(),
            verifying(attestors(key(signer))));
    assertThat(results(policies.evaluate(Request.create(pod(TAG)))).get(0))
        .startsWith(FAILED)
        .contains("does not match its digest");
  }

  @Test
  void readsTheOlderSpellings() {
    signer.withAnnotations(Map.of("env", "prod")).sign(TAG);
    registry.newKeylessSigner("ci@example.com", "https://login.example").sign(TAG);
    Function<String, Boolean> admits =
        fields ->
            decide(
                    policy(
                        rule(
                            "r",
                            "Pod",
                            "'verifyImages':[{'image':'registry.example/*'," + fields + "}]")),
                    pod(TAG))
                .allowed();
    assertThat(admits.apply("'key':" + quoted(signer.pem()) + ",'annotations':{'env':'prod'}"))
        .isTrue();
    assertThat(admits.apply("'key':" + quoted(signer.pem()) + ",'annotations':{'env':'test'}"))
        .isFalse();
    assertThat(admits.apply("'issuer':'https://login.example','subject':'ci@*'")).isTrue();
    assertThat(admits.apply("'issuer':'https://login.example','subject':'dev@*'")).isFalse();
  }

  @Test
  void takesKeysFromConfigMapsSecretsAndKeyServices() {
    signer.sign(TAG);
    JsonNode configMap =
        json(
            "{'metadata':{'name':'keys','namespace':'ops'},'data':{'pub':"
                + quoted(signer.pem())
                + "}}");
    KeySource service =
        (uri, deadline) ->
            uri.equals("kms://release")
                ? Lookup.found(Pem.publicKeys(signer.pem()).get(0))
                : Lookup.absent();
    Function<String, String> verdict =
        keys -> {
          PolicyEngine.Builder engine =
              PolicyEngine.builder()
                  .extension(registry.settings().toBuilder().keys(service).build())
                  .resources(
                      resources(configMap, secret("ops", "cosign", "cosign.pub", signer.pem())));
          String context =
              "'context':[{'name':'keys','configMap':{'name':'keys','namespace':'ops'}}],";
          String policy =
              policy(
                  rule("r", "Pod", context + verifyImages(attestors("{'keys':{" + keys + "}}"))));
          return results(compile(engine, policy).evaluate(Request.create(pod(TAG)))).get(0);
        };
    assertThat(verdict.apply("'secret':{'namespace':'ops','name':'cosign'}")).startsWith("pass");
    assertThat(verdict.apply("'publicKeys':'k8s://ops/cosign'")).startsWith("pass");
    assertThat(verdict.apply("'kms':'kms://release'")).startsWith("pass");
    assertThat(verdict.apply("'secret':{'namespace':'ops','name':'gone'}"))
        .startsWith("fail")
        .endsWith("failed to load public key from k8s://ops/gone: secrets \"gone\" not found");
    assertThat(verdict.apply("'publicKeys':'{{ keys.data.pub }}'")).startsWith("pass");
    assertThat(verdict.apply("'publicKeys':'{{ keys.data.other }}'"))
        .startsWith("error: failed to substitute variables: ");
  }

  @Test
  void aKeyThatNobodyCanFetchIsAnError() {
    assertThat(verdict(attestors("{'keys':{'kms':'awskms:///alias/release'}}")))
        .startsWith("error")
        .contains("`ImageSettings.keys`");
  }

  @Test
  void pullSecretsComeBeforeTheHostsLogin() {
    signer.sign(TAG);
    Set<String> users = new HashSet<>();
    ImageSettings settings =
        registry.settings().toBuilder()
            .credentials(
                (host, repository, deadline) -> Lookup.found(Credentials.password("host", "x")))
            .registry(
                request -> {
                  users.add(request.credentials().orElseThrow().username());
                  return registry.fetch(request);
                })
            .build();
    JsonNode pull =
        secret(
            "kyverno",
            "pull",
            ".dockerconfigjson",
            json("{'auths':{'registry.example':{'username':'robot','password':'x'}}}").toString());
    PolicyEngine.Builder engine =
        PolicyEngine.builder().extension(settings).resources(resources(pull));
    compile(
            engine,
            verifying(
                "'imageRegistryCredentials':{'secrets':['gone','pull']}," + attestors(key(signer))))
        .evaluate(Request.create(pod(TAG)));
    assertThat(users).containsExactly("robot");
    compile(engine, verifying(attestors(key(signer)))).evaluate(Request.create(pod(TAG)));
    assertThat(users).containsExactlyInAnyOrder("robot", "host");
  }

  @Test
  void withoutSettingsEitherCallIsAnErrorThatSaysSo() {
    PolicySet policies = compile(PolicyEngine.builder(), verifying(attestors(key(signer))));
    for (Phase phase : List.of(Phase.MUTATE, Phase.VALIDATE)) {
      Decision decision =
          policies.evaluate(
              Request.create(pod(pinned)), EvaluationOptions.defaults().withPhases(phase));
      assertThat(decision.allowed()).isFalse();
      assertThat(results(decision).get(0)).startsWith("error: the rule needs an image registry");
    }
  }

  @Test
  void whateverTheHostThrowsIsAnError() {
    ImageSettings broken =
        ImageSettings.builder()
            .registry(
                request -> {
                  throw new IllegalStateException("down");
                })
            .build();
    Decision decision =
        compile(broken, verifying(attestors(key(signer)))).evaluate(Request.create(pod(TAG)));
    assertThat(decision.results())
        .extracting(RuleResult::status)
        .containsExactly(Status.ERROR, Status.ERROR, Status.FAIL);
    assertThat(results(decision).get(1))
        .endsWith("the registry failed: java.lang.IllegalStateException: down");
  }
}
