package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.Policies.json;
import static dev.pratique.image.TestCertificates.authority;
import static dev.pratique.image.TestCertificates.signer;
import static dev.pratique.image.TestCertificates.stamp;
import static dev.pratique.image.TestCertificates.stamper;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.TestCertificates.Holder;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.memory.TransparencyLog;
import dev.pratique.image.internal.sigstore.SigstoreVerifier.LogSearch;
import dev.pratique.image.internal.sigstore.SigstoreVerifier.Proof;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How far the word of an authority or a log reaches: to which certificates, entries and times. */
class VouchingTest {
  private static final byte[] MESSAGE = "message".getBytes(UTF_8);
  private static final TransparencyLog LOG = new TransparencyLog();
  private static final List<LogKey> LOGS = LogKey.fromPem(LOG.key().pem());

  private static Instant now;
  private static Instant lastWeek;
  private static Holder root;
  private static Holder leaf;
  private static byte[] signature;

  @BeforeAll
  static void sign() throws Exception {
    now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    lastWeek = now.minus(Duration.ofDays(7));
    root = authority("root", null);
    leaf = signer(root, now);
    signature = leaf.sign("SHA256withECDSA", MESSAGE);
  }

  private static SignedEntity bringing(byte[] signature, Holder... chain) {
    return new SignedEntity(
        new MessageSignature(MESSAGE, signature),
        Stream.of(chain).map(Holder::certificate).toList(),
        List.of(),
        List.of());
  }

  private static SignedEntity loggedAt(Instant time) throws Exception {
    JsonNode promise = LOG.promise(TransparencyLog.body(MESSAGE, signature, leaf.pem()), time);
    return SignedEntity.ofCosign(
        new MessageSignature(MESSAGE, signature), leaf.pem(), "", promise.toString(), "");
  }

  private static SigstoreVerifier under(Authority authority) {
    var trust = new TrustMaterial(List.of(authority), List.of(), List.of(), List.of());
    return new SigstoreVerifier(trust, null, null, null, Set.of(), LogSearch.NONE);
  }

  private static SigstoreVerifier byKey(
      List<LogKey> logs, List<Authority> stampers, Proof... proofs) {
    var trust = new TrustMaterial(List.of(), logs, List.of(), stampers);
    return new SigstoreVerifier(
        trust, leaf.keys().getPublic(), null, null, Set.of(proofs), LogSearch.NONE);
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  @ParameterizedTest
  @CsvSource({
    "false, '',            TIMESTAMP,        no certificate authority",
    "false, authority,     TIMESTAMP,        ",
    "true,  '',            TRANSPARENCY_LOG, no transparency log",
    "true,  rekor,         TRANSPARENCY_LOG, ",
    "false, authority,     CERTIFICATE_LOG,  no certificate transparency log",
    "false, authority sct, CERTIFICATE_LOG,  ",
    "true,  '',            CERTIFICATE_LOG,  "
  })
  void eachProofNeedsItsOwnTrust(boolean hasKey, String trusted, Proof proof, String lack) {
    var trust =
        new TrustMaterial(
            trusted.contains("authority")
                ? List.of(Authority.ofRoots(List.of(root.certificate())))
                : List.of(),
            trusted.contains("rekor") ? LOGS : List.of(),
            trusted.contains("sct") ? LOGS : List.of(),
            List.of());
    PublicKey key = hasKey ? leaf.keys().getPublic() : null;
    var verifier = new SigstoreVerifier(trust, key, null, null, Set.of(proof), LogSearch.NONE);

    if (lack == null) {
      assertThatCode(verifier::requireTrust).doesNotThrowAnyException();
    } else {
      assertThatThrownBy(verifier::requireTrust).hasMessageStartingWith(lack + " is trusted");
    }
  }

  @Test
  void aKeysCertificateHasToBeValidNowOrWhenTheLogSawIt() throws Exception {
    Instant tomorrow = now.plus(Duration.ofDays(1));
    SigstoreVerifier logged = byKey(LOGS, List.of(), Proof.TRANSPARENCY_LOG);

    assertThat(logged.verify(loggedAt(now), tomorrow).signedAt()).contains(now);
    assertThatThrownBy(() -> logged.verify(loggedAt(lastWeek), now))
        .hasMessageContaining("but not at");
    assertThatThrownBy(() -> byKey(LOGS, List.of()).verify(bringing(signature, leaf), tomorrow))
        .hasMessageEndingWith("expired certificate");
  }

  @Test
  void anExpiredCertificateAsksForATimestamp() {
    SigstoreVerifier verifier = under(Authority.ofRoots(List.of(root.certificate())));

    assertThatThrownBy(
            () -> verifier.verify(bringing(signature, leaf), now.plus(Duration.ofDays(1))))
        .hasMessageEndingWith("expired certificate");
  }

  @Test
  void aPinnedCertificateTakesThePlaceOfTheOneThatComesAlong() throws Exception {
    Holder other = signer(root, now);
    TrustMaterial trust = under(Authority.ofRoots(List.of(root.certificate()))).trust();
    var pinned =
        new SigstoreVerifier(trust, null, leaf.certificate(), null, Set.of(), LogSearch.NONE);

    assertThat(pinned.verify(bringing(signature), now).signer())
        .contains(new SigningCertificate(leaf.certificate()));
    assertThatThrownBy(
            () -> pinned.verify(bringing(other.sign("SHA256withECDSA", MESSAGE), other), now))
        .hasMessageStartingWith("invalid signature");
  }

  @Test
  void aSignatureBringsItsIntermediateOnlyIfNoneIsTrusted() throws Exception {
    Holder trusted = authority("trusted", root);
    Holder sibling = authority("sibling", root);
    Holder signer = signer(sibling, now);
    SignedEntity signed = bringing(signer.sign("SHA256withECDSA", MESSAGE), signer, sibling);
    Authority chain = Authority.ofChain(List.of(trusted.certificate(), root.certificate()));

    assertThat(under(Authority.ofRoots(List.of(root.certificate()))).verify(signed, now).signer())
        .isPresent();
    assertThatThrownBy(() -> under(chain).verify(signed, now))
        .hasMessageEndingWith("unknown authority");
  }

  @Test
  void anAuthorityCountsOnlyWhileItIsTrusted() throws Exception {
    Validity past = new Validity(lastWeek, now.minusSeconds(1));
    Holder stamper = stamper(root);
    var stamped =
        new SignedEntity(
            new MessageSignature(MESSAGE, signature),
            List.of(),
            List.of(),
            List.of(stamp(stamper, signature, now)));
    var stampers =
        List.of(new Authority(List.of(root.certificate()), List.of(stamper.certificate()), past));

    assertThatThrownBy(() -> byKey(List.of(), stampers, Proof.TIMESTAMP).verify(stamped, now))
        .hasMessageContaining("the timestamp authority was not trusted at");
    assertThatThrownBy(
            () ->
                under(new Authority(List.of(root.certificate()), List.of(), past))
                    .verify(bringing(signature, leaf), now))
        .hasMessageContaining("no certificate authority was trusted at");
  }

  @Test
  void aTimestampAuthorityVouchesForNoSiblingUnderItsIntermediate() throws Exception {
    Holder middle = authority("middle", root);
    List<X509Certificate> named =
        List.of(stamper(middle).certificate(), middle.certificate(), root.certificate());
    List<X509Certificate> sibling =
        List.of(stamper(middle).certificate(), middle.certificate(), root.certificate());

    assertThat(Authority.ofChain(named).endsOn(named)).isTrue();
    assertThat(Authority.ofChain(named).endsOn(sibling)).isFalse();
  }

  @Test
  void anEntryIsCheckedOnlyAgainstTheLogThatItNames() {
    var renamed = new LogKey("00", null, LOGS.get(0).key(), Validity.ALWAYS, "");

    assertThatThrownBy(
            () ->
                byKey(List.of(renamed), List.of(), Proof.TRANSPARENCY_LOG)
                    .verify(loggedAt(now), now))
        .hasMessage("the log entry is not from a trusted transparency log");
  }

  @Test
  void theFirstBundlesProofWithoutACheckpointLeavesItToThePromise() throws Exception {
    JsonNode promise = LOG.promise(TransparencyLog.body(MESSAGE, signature, leaf.pem()), now);
    JsonNode entry =
        json(
            "{'logId':{'keyId':'%s'},'integratedTime':%s,'canonicalizedBody':%s,'inclusionPromise':{'signedEntryTimestamp':%s},'inclusionProof':{'treeSize':1,'rootHash':'AA=='}}"
                .formatted(
                    base64(HexFormat.of().parseHex(promise.at("/Payload/logID").asText())),
                    now.getEpochSecond(),
                    promise.at("/Payload/body"),
                    promise.get("SignedEntryTimestamp")));
    LogEntry first = LogEntry.fromBundle(entry, 1);

    assertThat(first.claimedTime()).isEqualTo(now);
    assertThatCode(() -> first.verify(LOGS.get(0), List.of())).doesNotThrowAnyException();
    assertThatThrownBy(() -> LogEntry.fromBundle(entry, 2).verify(LOGS.get(0), List.of()))
        .hasMessageStartingWith("the inclusion proof does not lead");
  }

  @Test
  void aProofForAPlaceBeyondTheTreeLeadsNowhere() {
    String rootHash = base64(InclusionProof.leafHash(MESSAGE));
    var proof =
        new InclusionProof(json("{'logIndex':1,'treeSize':1,'rootHash':'" + rootHash + "'}"));

    assertThatThrownBy(() -> proof.verify(MESSAGE, LOGS.get(0), ""))
        .hasMessageStartingWith("the inclusion proof does not lead");
  }

  @Test
  void anEnvelopeHoldsOnlyForThePayloadThatWasSigned() throws Exception {
    byte[] signed = leaf.sign("SHA256withECDSA", DsseEnvelope.signedBytes("t", MESSAGE));
    String form = "{\"payloadType\":\"t\",\"payload\":\"%s\",\"signatures\":[{\"sig\":\"%s\"}]}";
    DsseEnvelope genuine =
        DsseEnvelope.parse(form.formatted(base64(MESSAGE), base64(signed)).getBytes(UTF_8));
    DsseEnvelope altered =
        DsseEnvelope.parse(form.formatted("AA==", base64(signed)).getBytes(UTF_8));
    PublicKey key = leaf.keys().getPublic();

    assertThat(genuine.verify(key, List.of(Hash.SHA256))).isEqualTo(signed);
    assertThatThrownBy(() -> altered.verify(key, List.of(Hash.SHA256)))
        .hasMessageStartingWith("accepted signatures do not match");
  }

  @Test
  void aSignatureHasOnlyItsOwnDigest() {
    Digest other = Digest.of(new byte[1]);
    MessageSignature bare = new MessageSignature(Digest.of(MESSAGE), signature);

    assertThat(bare.hasDigest(Digest.of(MESSAGE))).isTrue();
    assertThat(bare.hasDigest(other)).isFalse();
    assertThat(bare.digest(Hash.SHA256)).contains(Digest.of(MESSAGE));
    assertThat(bare.digest(Hash.SHA512)).isEmpty();
  }
}
