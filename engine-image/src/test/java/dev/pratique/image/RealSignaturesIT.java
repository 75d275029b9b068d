package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.json;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.policy;
import static dev.pratique.image.Policies.quoted;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.rule;
import static dev.pratique.image.Policies.untagged;
import static dev.pratique.image.Policies.verifying;
import static dev.pratique.image.Policies.with;
import static dev.pratique.image.SignedImages.ISSUER;
import static dev.pratique.image.SignedImages.SCAN;
import static dev.pratique.image.SignedImages.SUBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.testing.RealRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kyverno 1.17.1's answers, on images that cosign signed in a real registry. In the expectations
 * {@code $T} is the image by tag and {@code $G} the image by digest.
 */
class RealSignaturesIT {
  private static final String NO_LOGS = "'rekor':{'ignoreTlog':true},'ctlog':{'ignoreSCT':true}";
  private static final String FAILED = "failed to verify image $T: .attestors[0].entries[0]";
  private static final String UNATTESTED =
      "fail: image attestations verification failed, verifiedCount: 0, requiredCount: 1, error: ";
  private static final String WRONG_KEY =
      ".keys: no matching signatures: invalid signature when validating ASN.1 encoded signature";
  private static final String NOT_PINNED =
      "error: failed to update digest: failed to fetch image reference: $T, error: ";
  private static final String UNVERIFIED = "fail: unverified image $G";
  private static final String NO_DIGEST = "fail: missing digest for $T";
  private static final ImageSettings SETTINGS =
      ImageSettings.builder()
          .registry(HttpRegistry.builder().allowPlainHttpOnLoopback().build())
          .build();

  @TempDir static Path folder;
  private static RealRegistry registry;

  @BeforeAll
  static void start() throws Exception {
    registry = new RealRegistry(folder.resolve("open"), false);
    SignedImages.fill(registry);
  }

  @AfterAll
  static void stop() {
    if (registry != null) {
      registry.close();
    }
  }

  private static String pem(String file) throws IOException {
    return quoted(registry.read(file));
  }

  private static String publicKey(String name) throws IOException {
    return "{'keys':{'publicKeys':" + pem(name + ".pub") + "," + NO_LOGS + "}}";
  }

  private static String keyless(String subject, String logs) throws IOException {
    return attestors(
        "{'keyless':{'roots':"
            + pem("root.crt")
            + ",'subject':'"
            + subject
            + "','issuer':'"
            + ISSUER
            + "',"
            + logs
            + "}}");
  }

  private static String scan(String type, int findings) throws IOException {
    return "'attestations':[{'type':'"
        + type
        + "',"
        + attestors(publicKey("a"))
        + ",'conditions':[{'all':[{'key':'{{ findings }}','operator':'Equals','value':"
        + findings
        + "}]}]}]";
  }

  private static List<String> answers(String name, String fields) {
    return answers(SETTINGS, pod(registry.tag(name)), fields);
  }

  private static List<String> answers(ImageSettings settings, JsonNode pod, String fields) {
    Decision decision = compile(settings, verifying(fields)).evaluate(Request.create(pod));
    String tag = pod.at("/spec/containers/0/image").asText();
    String pinned = untagged(decision.patchedResource().at("/spec/containers/0/image").asText());
    return results(decision).stream()
        .map(result -> result.replace(tag, "$T").replace(pinned, "$G"))
        .toList();
  }

  private static void assertVerified(String name, String fields) {
    assertThat(answers(name, fields))
        .containsExactly("pass: verified image signatures for $T", "pass: image verified");
  }

  private static void assertUnverified(String name, String fields, String reason) {
    assertThat(answers(name, fields)).containsExactly("fail: " + FAILED + reason, UNVERIFIED);
  }

  @ParameterizedTest
  @CsvSource({"signed, a", "rsa, rsa", "ed25519, ed25519", "index, a"})
  void signedWithAKey(String name, String key) throws IOException {
    assertVerified(name, attestors(publicKey(key)));
  }

  @Test
  void signedWithAnotherHash() throws IOException {
    assertUnverified("p384", attestors(publicKey("p384")), WRONG_KEY);
    assertVerified(
        "p384",
        attestors(with(json(publicKey("p384")), "keys/signatureAlgorithm", "'sha384'").toString()));
    assertVerified(
        "p384",
        attestors(with(json(publicKey("p384")), "signatureAlgorithm", "'sha384'").toString()));
  }

  @Test
  void pinsTheRegistrysDigest() throws Exception {
    Decision decision =
        compile(SETTINGS, verifying(attestors(publicKey("a"))))
            .evaluate(Request.create(pod(registry.tag("index"))));
    assertThat(decision.patchedResource().at("/spec/containers/0/image").asText())
        .isEqualTo(
            registry.tag("index") + "@" + registry.run("crane digest " + registry.tag("index")));
  }

  @Test
  void signedWithACertificate() throws IOException {
    String leaf = "'cert':" + pem("leaf.crt");
    String chain = "'certChain':" + pem("chain.crt");
    for (String fields : List.of(leaf, chain, leaf + "," + chain)) {
      assertVerified("certified", attestors("{'certificates':{" + fields + "," + NO_LOGS + "}}"));
    }
    assertUnverified(
        "certified",
        attestors("{'certificates':{'certChain':" + pem("notary.crt") + "," + NO_LOGS + "}}"),
        ".certificates: no matching signatures: cert verification failed: x509: certificate signed by unknown authority");
  }

  @Test
  void keylessUnderATestAuthority() throws IOException {
    assertVerified("certified", keyless(SUBJECT, NO_LOGS));
    assertUnverified(
        "certified",
        keyless("other@example.test", NO_LOGS),
        ".keyless: subject mismatch: expected other@example.test, received " + SUBJECT);
  }

  @Test
  void anExpiredCertificateNeedsTheLog() throws IOException {
    assertUnverified(
        "expired",
        keyless(SUBJECT, NO_LOGS),
        ".keyless: no matching signatures: expected a signed timestamp to verify an expired certificate");
    assertVerified(
        "expired",
        keyless(SUBJECT, "'rekor':{'pubkey':" + pem("log.pub") + "},'ctlog':{'ignoreSCT':true}"));
  }

  @Test
  void signedWithNotary() throws IOException {
    assertVerified(
        "notarized",
        "'type':'Notary'," + attestors("{'certificates':{'cert':" + pem("notary.crt") + "}}"));
  }

  @Test
  void twoOfThree() throws IOException {
    String fields =
        "'attestors':[{'count':2,'entries':["
            + publicKey("b")
            + ","
            + publicKey("a")
            + ","
            + publicKey("leaf")
            + "]}]";
    assertVerified("twice", fields);
    assertUnverified("signed", fields, WRONG_KEY + "; .attestors[0].entries[2]" + WRONG_KEY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"unsigned", "bundled", "elsewhere", "referred"})
  void noSignatureUnderTheTag(String name) throws IOException {
    assertUnverified(name, attestors(publicKey("a")), ".keys: no signatures found");
  }

  @Test
  void signaturesInOtherPlaces() throws IOException {
    assertVerified(
        "elsewhere",
        "'repository':'" + registry.host + "/signatures'," + attestors(publicKey("a")));
    assertVerified("referred", "'cosignOCI11':true," + attestors(publicKey("a")));
    assertVerified(
        "bundled",
        "'type':'SigstoreBundle','annotations':{'env':'prod'}," + attestors(publicKey("a")));
  }

  @Test
  void wrongKey() throws IOException {
    assertUnverified("signed", attestors(publicKey("b")), WRONG_KEY);
  }

  @Test
  void annotations() throws IOException {
    JsonNode entry = json(publicKey("a"));
    assertVerified("signed", attestors(with(entry, "annotations", "{'env':'prod'}").toString()));
    assertUnverified(
        "signed",
        attestors(with(entry, "annotations", "{'env':'test'}").toString()),
        ".keys: no signature matched the required annotations");
  }

  @Test
  void missingTag() throws IOException {
    String cause =
        "GET http://"
            + registry.host
            + "/v2/nothing/manifests/v1: MANIFEST_UNKNOWN: manifest unknown; map[Tag:v1]";
    assertThat(answers("nothing", attestors(publicKey("a"))))
        .containsExactly(
            NOT_PINNED + cause,
            "fail: " + FAILED + ".keys: image tag not found: " + cause,
            NO_DIGEST);
  }

  @Test
  void credentials() throws Exception {
    try (RealRegistry locked = new RealRegistry(folder.resolve("locked"), true)) {
      locked.cosign("sign", false, "--key ../open/a.key " + locked.push("private"));
      JsonNode pod = pod(locked.tag("private"));
      String cause =
          "GET http://"
              + locked.host
              + "/v2/private/manifests/v1: UNAUTHORIZED: authentication required; [map[Action:pull Class: Name:private Type:repository]]";
      assertThat(answers(SETTINGS, pod, attestors(publicKey("a"))))
          .containsExactly(NOT_PINNED + cause, "fail: " + FAILED + ".keys: " + cause, NO_DIGEST);
      ImageSettings loggedIn =
          SETTINGS.toBuilder()
              .credentials(DockerConfig.of(locked.folder.resolve("config.json")))
              .build();
      assertThat(answers(loggedIn, pod, attestors(publicKey("a"))))
          .hasSize(2)
          .allMatch(result -> result.startsWith("pass"));
    }
  }

  @Test
  void connectionRefused() throws IOException {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String host = "127.0.0.1:" + notListening.getLocalPort();
      String cause = "Get \"https://" + host + "/v2/app/manifests/v1\": connection refused";
      assertThat(answers(SETTINGS, pod(host + "/app:v1"), attestors(publicKey("a"))))
          .containsExactly(NOT_PINNED + cause, "error: " + FAILED + ".keys: " + cause, NO_DIGEST);
    }
  }

  @Test
  void plainHttpOnlyWherePermitted() throws IOException {
    ImageSettings strict =
        ImageSettings.builder().registry(HttpRegistry.builder().attempts(1).build()).build();
    JsonNode pod = pod(registry.tag("signed"));
    assertThat(answers(strict, pod, attestors(publicKey("a"))).get(1))
        .startsWith("error: " + FAILED + ".keys: Get \"https://");
    assertThat(
            answers(
                    strict,
                    pod,
                    "'imageRegistryCredentials':{'allowInsecureRegistry':true},"
                        + attestors(publicKey("a")))
                .get(0))
        .startsWith("pass");
  }

  @Test
  void withoutPinning() throws IOException {
    String fields = "'mutateDigest':false," + attestors(publicKey("a"));
    assertThat(answers("signed", fields))
        .containsExactly("pass: verified image signatures for $T", NO_DIGEST);
    assertVerified("signed", "'verifyDigest':false," + fields);
  }

  @Test
  void skipped() throws IOException {
    assertThat(
            answers(
                "unsigned", "'skipImageReferences':['*/unsigned*']," + attestors(publicKey("a"))))
        .containsExactly(
            "skip: skipping image reference image $T, policy p ruleName r",
            "skip: image skipped, skipped images: $G");
  }

  @Test
  void attestations() throws IOException {
    String entry = UNATTESTED + ".attestations[0].attestors[0].entries[0].keys: ";
    assertThat(answers("signed", scan(SCAN, 0)))
        .containsExactly("pass: verified image attestations for $T", "pass: image verified");
    assertThat(answers("bundled", "'type':'SigstoreBundle'," + scan(SCAN, 0)))
        .containsExactly("pass: verified image attestations for $T", "pass: image verified");
    assertThat(answers("signed", scan(SCAN, 1)))
        .containsExactly(
            entry + "attestation checks failed for $T and predicate " + SCAN + ": ", UNVERIFIED);
    assertThat(answers("signed", scan("other", 0)))
        .containsExactly(entry + "attestions not found for predicate type other", UNVERIFIED);
    assertThat(answers("unsigned", scan(SCAN, 0)))
        .containsExactly(UNATTESTED + "no matching attestations: ", UNVERIFIED);
  }

  @Test
  void noAttestors() {
    JsonNode annotated =
        with(pod(registry.tag("unsigned")), "metadata/annotations", "{'team':'shop'}");
    assertThat(answers("unsigned", "'required':true"))
        .containsExactly("pass: mutated image digest", UNVERIFIED);
    assertThat(answers(SETTINGS, annotated, "'required':true"))
        .containsExactly("pass: mutated image digest", "fail: image is not verified");
    assertThat(answers("unsigned", "'required':false"))
        .containsExactly("pass: mutated image digest", "pass: image verified");
  }

  @Test
  void theContextEntryReadsAnIndex() {
    String context =
        "'context':[{'name':'data','imageRegistry':{'reference':'"
            + registry.tag("index")
            + "'}}],";
    String validate =
        "'validate':{'message':'{{ data.configData.architecture }} of {{ length(data.manifestList.manifests) }}','deny':{}}";
    assertThat(
            results(
                compile(SETTINGS, policy(rule("r", "Pod", context + validate)))
                    .evaluate(Request.create(pod()))))
        .containsExactly("fail: amd64 of 2");
  }

  @ParameterizedTest
  @CsvSource({"signed, signed, PASS", "signed, another, FAIL", "unsigned, unsigned, ERROR"})
  void aManifestInASignedImage(String image, String name, Status status) throws IOException {
    String validate =
        "'validate':{'manifests':{'repository':'"
            + registry.tag(image)
            + "',"
            + attestors(publicKey("a"))
            + "}}";
    Request request =
        Request.create(
            json("{'apiVersion':'v1','kind':'ConfigMap','metadata':{'name':'" + name + "'}}"));
    assertThat(
            compile(SETTINGS, policy(rule("r", "ConfigMap", validate))).evaluate(request).results())
        .extracting(RuleResult::status)
        .containsExactly(status);
  }
}
