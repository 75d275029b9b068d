package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.TestCertificates.authority;
import static dev.pratique.image.TestCertificates.signer;
import static dev.pratique.image.TestCertificates.stamp;
import static dev.pratique.image.TestCertificates.stamper;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.Manifests;
import dev.pratique.image.Policies;
import dev.pratique.image.TestCertificates;
import dev.pratique.image.TestCertificates.Holder;
import dev.pratique.image.internal.attestor.Attestors;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.memory.TransparencyLog;
import dev.pratique.internal.classic.model.AttestorSet;
import dev.pratique.internal.document.Field;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SigstoreVerifierTest {
  private static final byte[] MESSAGE = "message".getBytes(UTF_8);

  private final Instant now = Instant.now();
  private final Instant lastWeek = now.minus(Duration.ofDays(7));

  @ParameterizedTest
  @CsvSource({
    "EC, SHA256withECDSA, SHA256, invalid signature when validating ASN.1 encoded signature",
    "EC, SHA512withECDSA, SHA512, invalid signature when validating ASN.1 encoded signature",
    "RSA, SHA256withRSA, SHA256, crypto/rsa: verification error",
    "RSA, SHA224withRSA, SHA224, crypto/rsa: verification error",
    "Ed25519, Ed25519, SHA256, failed to verify signature"
  })
  void verifiesEachKindOfKey(String kind, String algorithm, Hash hash, String mismatch)
      throws Exception {
    KeyPair keys = TestCertificates.keys(kind);
    PublicKey key =
        Pem.publicKeys(
                Pem.write("PUBLIC KEY", keys.getPublic().getEncoded())
                    .indent(4)
                    .replace("\n", "\r\n"))
            .get(0);
    byte[] signature = TestCertificates.sign(keys, algorithm, MESSAGE);
    SigstoreVerifier verifier =
        new SigstoreVerifier(
            TrustMaterial.NONE, key, null, hash, Set.of(), SigstoreVerifier.LogSearch.NONE);
    assertThat(verifier.verify(bare(new MessageSignature(MESSAGE, signature)), now).signer())
        .isEmpty();
    assertThatThrownBy(
            () -> verifier.verify(bare(new MessageSignature(new byte[1], signature)), now))
        .hasMessage(mismatch);
    if (!kind.equals("Ed25519")) {
      assertThat(
              verifier
                  .verify(bare(new MessageSignature(Digest.of(hash, MESSAGE), signature)), now)
                  .signer())
          .isEmpty();
    }
  }

  @Test
  void aTimestampVouchesOnlyForItsSignatureAndItsTime() throws Exception {
    Holder root = authority("root", null);
    Holder leaf = signer(root, lastWeek);
    Holder stamper = stamper(root);
    byte[] signature = leaf.sign("SHA256withECDSA", MESSAGE);
    TrustMaterial trust =
        new TrustMaterial(
            List.of(Authority.ofRoots(List.of(root.certificate()))),
            List.of(),
            List.of(),
            List.of(Authority.ofSelfSigned(List.of(stamper.certificate(), root.certificate()))));
    Function<byte[], Optional<SigningCertificate>> verify =
        timestamp ->
            new SigstoreVerifier(
                    trust,
                    null,
                    null,
                    null,
                    Set.of(SigstoreVerifier.Proof.TIMESTAMP),
                    SigstoreVerifier.LogSearch.NONE)
                .verify(
                    new SignedEntity(
                        new MessageSignature(MESSAGE, signature),
                        List.of(leaf.certificate()),
                        List.of(),
                        List.of(timestamp)),
                    now)
                .signer();
    assertThat(verify.apply(stamp(stamper, signature, lastWeek)))
        .contains(new SigningCertificate(leaf.certificate()));
    assertThatThrownBy(() -> verify.apply(stamp(stamper, signature, now)))
        .hasMessageContaining("but not at");
    assertThatThrownBy(() -> verify.apply(stamp(stamper, MESSAGE, lastWeek)))
        .hasMessageEndingWith("for another signature");
    assertThatThrownBy(
            () -> verify.apply(stamp(stamper(authority("root", null)), signature, lastWeek)))
        .hasMessageEndingWith("unknown authority");
    assertThatThrownBy(() -> verify.apply(stamp(stamper(root), signature, lastWeek)))
        .as("a sibling of the authority, under the same root")
        .hasMessageEndingWith("trusted timestamp authority");
  }

  @Test
  void aLogEntryVouchesOnlyForWhatItRecords() throws Exception {
    KeyPair keys = TestCertificates.keys("EC");
    String pem = Pem.write("PUBLIC KEY", keys.getPublic().getEncoded());
    byte[] signature = TestCertificates.sign(keys, "SHA256withECDSA", MESSAGE);
    TransparencyLog log = new TransparencyLog();
    TrustMaterial trust =
        new TrustMaterial(List.of(), LogKey.fromPem(log.key().pem()), List.of(), List.of());
    Function<byte[], Optional<SigningCertificate>> verify =
        body ->
            new SigstoreVerifier(
                    trust,
                    keys.getPublic(),
                    null,
                    null,
                    Set.of(SigstoreVerifier.Proof.TRANSPARENCY_LOG),
                    SigstoreVerifier.LogSearch.NONE)
                .verify(
                    SignedEntity.ofCosign(
                        new MessageSignature(MESSAGE, signature),
                        "",
                        "",
                        body == null ? "" : log.promise(body, now).toString(),
                        ""),
                    now)
                .signer();
    assertThat(verify.apply(TransparencyLog.body(MESSAGE, signature, pem))).isEmpty();
    assertThatThrownBy(() -> verify.apply(null)).hasMessageEndingWith("it carries no log entry");
    for (byte[] body :
        List.of(
            TransparencyLog.body(new byte[1], signature, pem),
            TransparencyLog.body(MESSAGE, new byte[1], pem),
            TransparencyLog.body(MESSAGE, signature, log.key().pem()))) {
      assertThatThrownBy(() -> verify.apply(body))
          .hasMessageEndingWith("another artifact, signature or signer");
    }
  }

  @Test
  void aCertificateWithoutNamesMatchesNoSubject() throws Exception {
    Field place =
        Field.of(Manifests.text("{apiVersion: v1, kind: Any}").read().get(0), problem -> {});
    var entry = AttestorSet.Attestor.at(place, Policies.json("{'keyless':{'subject':'*'}}"));
    SigningCertificate nameless = new SigningCertificate(signer(null, now).certificate());
    assertThat(Attestors.trust(entry, false).mismatch(Optional.of(nameless)))
        .contains("subject mismatch: expected *, received ");
  }

  @Test
  void aBundleHasToSayTrulyWhatItsEntryIs() {
    byte[] body = TransparencyLog.body(MESSAGE, new byte[1], "");
    String entry =
        "{'logId':{'keyId':'AA=='},'inclusionPromise':{'signedEntryTimestamp':'AA=='},'canonicalizedBody':'"
            + Base64.getEncoder().encodeToString(body)
            + "','kindVersion':{'kind':'dsse','version':'0.0.1'}}";

    assertThatThrownBy(() -> LogEntry.fromBundle(Policies.json(entry), 1))
        .hasMessage("the log entry is not of the type that the bundle gives");
  }

  @Test
  void aPayloadHasToBeAStatement() {
    Digest image = Digest.of(MESSAGE);
    String payload = "{\"subject\":[{\"digest\":{\"sha256\":\"" + image.hex() + "\"}}]}";

    assertThatThrownBy(() -> Statement.about(image, payload.getBytes(UTF_8)))
        .hasMessage("the payload is not an in-toto statement");
  }

  @Test
  void aCertificateSignedWithSha1IsRefused() throws Exception {
    Holder root = authority("root", null);
    Holder leaf =
        TestCertificates.issue("leaf", root, now, Duration.ofHours(1), List.of(), "SHA1withECDSA");
    SignedEntity signed =
        new SignedEntity(
            new MessageSignature(MESSAGE, leaf.sign("SHA256withECDSA", MESSAGE)),
            List.of(leaf.certificate()),
            List.of(),
            List.of());
    TrustMaterial trust =
        new TrustMaterial(
            List.of(Authority.ofRoots(List.of(root.certificate()))),
            List.of(),
            List.of(),
            List.of());

    assertThatThrownBy(
            () ->
                new SigstoreVerifier(
                        trust, null, null, null, Set.of(), SigstoreVerifier.LogSearch.NONE)
                    .verify(signed, now))
        .hasMessageEndingWith("insecure algorithm SHA1withECDSA");
  }

  @Test
  void aSignatureThatNobodyDatedLastsAsLongAsEveryCertificateOnItsPath() throws Exception {
    Holder root = authority("root", null);
    Holder leaf = TestCertificates.issue("leaf", root, now, Duration.ofDays(999), List.of());
    SignedEntity signed =
        new SignedEntity(
            new MessageSignature(MESSAGE, leaf.sign("SHA256withECDSA", MESSAGE)),
            List.of(leaf.certificate()),
            List.of(),
            List.of());
    var authorities = List.of(Authority.ofRoots(List.of(root.certificate())));
    var trust = new TrustMaterial(authorities, List.of(), List.of(), List.of());
    var verifier =
        new SigstoreVerifier(trust, null, null, null, Set.of(), SigstoreVerifier.LogSearch.NONE);

    Instant expiry = verifier.verify(signed, now).expiry();

    assertThat(expiry).isEqualTo(root.certificate().getNotAfter().toInstant());
    assertThatThrownBy(() -> verifier.verify(signed, expiry.plusSeconds(1)))
        .hasMessageEndingWith("unknown authority");
  }

  private static SignedEntity bare(SignedContent content) {
    return new SignedEntity(content, List.of(), List.of(), List.of());
  }
}
