package dev.pratique.image.internal.service;

import static dev.pratique.image.Policies.json;
import static dev.pratique.image.Policies.quoted;
import static dev.pratique.image.Policies.with;
import static dev.pratique.image.spi.TufRepository.PUBLIC_MIRROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.image.ImageSettings;
import dev.pratique.image.ImageSigner;
import dev.pratique.image.InMemoryRegistry;
import dev.pratique.image.internal.host.RegistryAccess;
import dev.pratique.image.internal.host.SettingValues;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.extension.image.ImageSession;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.spi.Lookup;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicySessionTest {
  private static final String TAG = "registry.example/app:v1";

  private final InMemoryRegistry registry = InMemoryRegistry.create();
  private final ImageSigner signer = registry.newKeySigner();
  private final String digest = registry.push(TAG, "{\"os\":\"linux\"}").split("@", 2)[1];
  private final JsonNode byKey =
      json("{'name':'a','cosign':{'key':{'data':" + quoted(signer.pem()) + "}}}");

  private final ImageVerifier inspector =
      new ImageVerifier(((SettingValues.Holder) registry.settings()).values(), Settings.defaults());

  private ImageSession open() {
    return open(inspector);
  }

  private static ImageSession open(ImageSettings host) {
    return open(new ImageVerifier(((SettingValues.Holder) host).values(), Settings.defaults()));
  }

  private static ImageSession open(ImageVerifier verifier) {
    return new PolicySession(
        verifier,
        Map.of(),
        "policy",
        RegistryAccess.of(Optional.empty(), MissingNode.getInstance()),
        Environment.of(Settings.defaults()));
  }

  @Test
  void takesSignaturesOfEitherLayoutAndCachesThem() {
    assertThat(open().verifySignature(TAG, byKey)).contains("no signatures found");
    signer.withBundles().sign(TAG);
    String other = registry.push("registry.example/other:v1");
    signer.sign(other);
    ImageSession session = open();
    session.prefetch(List.of(TAG, other, "Not An Image"), List.of(byKey));
    assertThat(session.verifySignature(TAG, byKey)).isEmpty();
    assertThat(session.verifySignature(other, byKey)).isEmpty();
    int before = registry.requestCount();
    assertThat(open().verifySignature(other, byKey)).isEmpty();
    assertThat(registry.requestCount()).isEqualTo(before);
  }

  @Test
  void keepsToOneDigestWhileTheTagMoves() {
    ImageSession session = open();
    assertThat(session.resolveDigest(TAG)).isEqualTo(digest);
    signer.sign(registry.push(TAG));
    assertThat(session.verifySignature(TAG, byKey)).isPresent();
    JsonNode data = session.imageData(TAG);
    assertThat(
            Stream.of("/resolvedImage", "/tag", "/identifier", "/config/os")
                .map(field -> data.at(field).asText()))
        .containsExactly(TAG + "@" + digest, "v1", "v1", "linux");
  }

  @Test
  void anyOfTheIdentitiesHasToMatchExactly() {
    registry.newKeylessSigner("ci@example.com", "https://login.example").sign(TAG);
    Function<String, Optional<String>> verify =
        identities ->
            open()
                .verifySignature(
                    TAG, json("{'cosign':{'keyless':{'identities':[" + identities + "]}}}"));
    assertThat(verify.apply("{'subject':'*'}"))
        .contains("subject mismatch: expected *, received ci@example.com");
    assertThat(
            verify.apply(
                "{'subject':'x'},{'subjectRegExp':'^ci@','issuer':'https://login.example'}"))
        .isEmpty();
  }

  @Test
  void theCertificateHasToHaveTheAdditionalExtensions() {
    registry.newKeylessSigner("ci@example.com", "https://login.example").sign(TAG);
    String attestor =
        "{'cosign':{'keyless':{'identities':[{'subject':'ci@example.com'}],"
            + "'additionalExtensions':{'1.3.6.1.4.1.57264.1.1':'%s'}}}}";
    assertThat(open().verifySignature(TAG, json(attestor.formatted("https://login.example"))))
        .isEmpty();
    assertThat(open().verifySignature(TAG, json(attestor.formatted("https://other.example"))))
        .isPresent();
  }

  @Test
  void givesAStatementOnlyOnceItIsVerified() {
    JsonNode scan = json("{'name':'scan','intoto':{'type':'scan'}}");
    signer.attest(TAG, "scan", "{\"findings\":1}");
    ImageSession session = open();
    assertThatThrownBy(() -> session.payload(TAG, scan)).isInstanceOf(EvaluationException.class);
    assertThat(session.verifyAttestation(TAG, json("{'intoto':{'type':'sbom'}}"), byKey))
        .contains("required predicate type sbom not found");
    assertThat(session.verifyAttestation(TAG, scan, byKey)).isEmpty();
    assertThat(session.payload(TAG, scan).at("/predicate/findings").asInt()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theNewestVerifiedAttestationCounts(boolean inBundles) {
    JsonNode scan = json("{'intoto':{'type':'scan'}}");
    ImageSigner scanner = inBundles ? signer.withBundles() : signer;
    scanner.attest(TAG, "scan", "{\"findings\":0}");
    scanner.attest(TAG, "scan", "{\"findings\":7}");
    registry.newKeySigner().attest(TAG, "scan", "{\"findings\":0}");
    ImageSession session = open();

    assertThat(session.verifyAttestation(TAG, scan, byKey)).isEmpty();
    assertThat(session.payload(TAG, scan).at("/predicate/findings").asInt()).isEqualTo(7);
  }

  @Test
  void findsAnSbomOfNineMegabytesByItsShortType() {
    JsonNode sbom = json("{'intoto':{'type':'cyclonedx'}}");
    String component = "{\"name\":\"a-library\",\"version\":\"1.2.3\"}";
    int count = 9_000_000 / component.length();
    signer.attest(
        TAG,
        "https://cyclonedx.org/bom",
        "{\"components\":[" + String.join(",", Collections.nCopies(count, component)) + "]}");
    ImageSession session = open();

    assertThat(session.verifyAttestation(TAG, sbom, byKey)).isEmpty();
    assertThat(session.payload(TAG, sbom).at("/predicate/components").size()).isEqualTo(count);
  }

  @Test
  void anAttestationPastALimitDoesNotLeaveTheWordToAnOlderOne() {
    signer.attest(TAG, "scan", "[]");
    signer.attest(TAG, "scan", Collections.nCopies(999_995, 0).toString());

    assertThat(
            open().verifyAttestation(TAG, json("{'intoto':{'type':'scan'}}"), byKey).orElseThrow())
        .contains("too complex");
  }

  @Test
  void findsTheLastOf101Signatures() {
    ImageSigner stranger = registry.newKeySigner();
    for (int i = 0; i < 100; i++) {
      stranger.sign(TAG);
    }
    signer.sign(TAG);

    assertThat(open().verifySignature(TAG, byKey)).isEmpty();
  }

  @Test
  void aPolicysTrustedRootWinsOverItsTufAndTheHostsRoot() {
    signer.sign(TAG);
    JsonNode withTuf = with(byKey, "cosign/tuf", "{'mirror':'https://tuf.example'}");
    Function<InMemoryRegistry, Optional<String>> verify =
        sigstore ->
            open()
                .verifySignature(
                    TAG,
                    with(
                        withTuf,
                        "cosign/trustedRoot",
                        "{'value':" + quoted(sigstore.trustedRoot()) + "}"));

    assertThat(verify.apply(registry)).isEmpty();
    assertThat(verify.apply(InMemoryRegistry.create()).orElseThrow())
        .endsWith("not from a trusted transparency log");
    assertThat(
            open()
                .verifySignature(
                    TAG,
                    with(byKey, "cosign/trustedRoot", "{'value':'" + " ".repeat(1 << 20) + "{}'}"))
                .orElseThrow())
        .endsWith("larger than 1048576 bytes");
  }

  @Test
  void aPolicyThatNamesThePublicRepositoryDoesNotGetTheHostsRoot() {
    signer.sign(TAG);
    JsonNode attestor = with(byKey, "cosign/tuf", "{'mirror':'" + PUBLIC_MIRROR + "/'}");
    ImageSettings host =
        registry.settings().toBuilder()
            .tuf((named, web, deadline) -> Lookup.found(InMemoryRegistry.create().trustedRoot()))
            .build();

    assertThat(open().verifySignature(TAG, attestor)).isEmpty();
    assertThat(open(host).verifySignature(TAG, attestor).orElseThrow())
        .endsWith("not from a trusted transparency log");
  }

  @Test
  void prefersTheReferrerThatWasVerified() {
    JsonNode sbom = json("{'referrer':{'type':'sbom'}}");
    ImageSigner notary = registry.newNotarySigner();
    notary.attest(TAG, "sbom", "\"signed\"");
    registry.newNotarySigner().attest(TAG, "sbom", "\"unsigned\"");
    ImageSession session = open();
    assertThat(session.payload(TAG, sbom).asText()).isEqualTo("unsigned");
    assertThat(
            session.verifyAttestation(
                TAG, sbom, json("{'notary':{'certs':{'value':" + quoted(notary.pem()) + "}}}")))
        .isEmpty();
    assertThat(session.payload(TAG, sbom).asText()).isEqualTo("signed");
  }

  @Test
  void aMissingImageOrAnotherTrustRootIsNoVerdict() {
    signer.sign(TAG);
    assertThatThrownBy(() -> open().verifySignature("registry.example/app:v2", byKey))
        .isInstanceOf(EvaluationException.class);
    assertThatThrownBy(
            () ->
                open()
                    .verifySignature(
                        TAG, with(byKey, "cosign/tuf", "{'mirror':'https://tuf.example'}")))
        .isInstanceOf(EvaluationException.class)
        .hasMessageContaining("stands in for no TUF repository but the public one");
  }
}
