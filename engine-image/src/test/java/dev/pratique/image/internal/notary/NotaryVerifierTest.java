package dev.pratique.image.internal.notary;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.quoted;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.verifying;
import static dev.pratique.image.TestCertificates.authority;
import static dev.pratique.image.TestCertificates.critical;
import static dev.pratique.image.TestCertificates.signer;
import static dev.pratique.image.TestCertificates.usage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.Request;
import dev.pratique.image.ImageSettings;
import dev.pratique.image.TestCertificates;
import dev.pratique.image.TestCertificates.Holder;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RevocationSource;
import dev.pratique.spi.Lookup;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.x509.AccessDescription;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NotaryVerifierTest {
  private static final Digest IMAGE = Digest.of(new byte[1]);

  private final Instant now = Instant.now();
  private Holder root;
  private Holder leaf;

  @BeforeEach
  void issue() throws Exception {
    root = authority("root", null);
    leaf = signer(root, now);
  }

  private NotaryVerifier.Verified verify(byte[] cose) {
    return new NotaryVerifier(List.of(root.certificate()), List.of())
        .verify(NotaryEnvelope.parse(NotaryEnvelope.COSE, cose), IMAGE, now);
  }

  private void assertRejected(Map<Object, Object> headers, String reason) {
    assertThatThrownBy(() -> verify(TestEnvelopes.cose(IMAGE, headers, leaf, root)))
        .isInstanceOf(ImageException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void acceptsOnlyASignatureOnThisImage() throws Exception {
    byte[] cose = TestEnvelopes.cose(IMAGE, Map.of(), leaf, root);
    assertThat(verify(cose).path()).containsExactly(leaf.certificate(), root.certificate());
    cose[cose.length - 1] ^= 1;
    assertThatThrownBy(() -> verify(cose)).hasMessage("signature is invalid");
    assertThatThrownBy(
            () -> verify(TestEnvelopes.cose(Digest.of(new byte[2]), Map.of(), leaf, root)))
        .hasMessage("content descriptor mismatch");
  }

  @Test
  void heedsTheSignedHeaders() {
    assertRejected(Map.of(1, -37), "not the certificate's ES256");
    assertRejected(Map.of(3, "text/plain"), "unsupported payload type");
    assertRejected(
        Map.of(2, List.of(NotaryEnvelope.SIGNING_SCHEME, "io.cncf.notary.verificationPlugin")),
        "unsupported critical header");
    assertRejected(
        Map.of(
            2,
            List.of(NotaryEnvelope.SIGNING_SCHEME, NotaryEnvelope.EXPIRY),
            NotaryEnvelope.EXPIRY,
            1_700_000_001),
        "has expired");
  }

  @Test
  void aTrustedCertificateHasToBeOnThePath() throws Exception {
    Holder stranger = authority("stranger", null);
    assertThatThrownBy(
            () ->
                verify(TestEnvelopes.cose(IMAGE, Map.of(), signer(stranger, now), root, stranger)))
        .hasMessageEndingWith("trusted signer");
    assertThatThrownBy(
            () -> verify(TestEnvelopes.cose(IMAGE, Map.of(), signer(stranger, now), root)))
        .hasMessageEndingWith("unknown authority");
  }

  @Test
  void aCertificateForOtherPurposesSignsNothing() throws Exception {
    Extension signs = critical(Extension.keyUsage, new KeyUsage(KeyUsage.digitalSignature));
    var codeAndTls =
        new ExtendedKeyUsage(
            new KeyPurposeId[] {KeyPurposeId.id_kp_codeSigning, KeyPurposeId.id_kp_serverAuth});
    for (List<Extension> extensions :
        List.of(
            List.of(signs, critical(Extension.extendedKeyUsage, codeAndTls)),
            List.of(signs, usage(KeyPurposeId.anyExtendedKeyUsage)),
            List.of(
                critical(
                    Extension.keyUsage,
                    new KeyUsage(KeyUsage.digitalSignature | KeyUsage.keyAgreement))))) {
      leaf = TestCertificates.issue("other", root, now, Duration.ofHours(1), extensions);
      assertRejected(Map.of(), "for signing code alone");
    }
    leaf =
        TestCertificates.issue(
            "lax",
            root,
            now,
            Duration.ofHours(1),
            List.of(
                Extension.create(
                    Extension.keyUsage, false, new KeyUsage(KeyUsage.digitalSignature))));
    assertRejected(Map.of(), "needs a critical key usage");
  }

  @Test
  void aChainHasNoUnrelatedCertificate() {
    assertThatThrownBy(
            () -> verify(TestEnvelopes.cose(IMAGE, Map.of(), leaf, authority("other", null), root)))
        .hasMessageEndingWith("unrelated certificate");
  }

  @Test
  void aRevocableCertificateNeedsAnAnswer() throws Exception {
    var responder = new GeneralName(GeneralName.uniformResourceIdentifier, "http://ocsp.example");
    Holder revocable =
        signer(
            root,
            now,
            Extension.create(
                Extension.authorityInfoAccess,
                false,
                new AuthorityInformationAccess(AccessDescription.id_ad_ocsp, responder)));
    ImageRegistry registry =
        TestEnvelopes.serving(IMAGE, TestEnvelopes.cose(IMAGE, Map.of(), revocable, root));
    String policy =
        verifying(
            "'type':'Notary',"
                + attestors("{'certificates':{'certChain':" + quoted(root.pem()) + "}}"));
    Function<ImageSettings.Builder, String> verdict =
        settings ->
            results(
                    compile(settings.registry(registry).build(), policy)
                        .evaluate(Request.create(pod("registry.example/app@" + IMAGE))))
                .get(0);
    assertThat(verdict.apply(ImageSettings.builder()))
        .startsWith("error")
        .endsWith("`ImageSettings.revocation`");
    assertThat(verdict.apply(ImageSettings.builder().revocation(RevocationSource.skip())))
        .startsWith("pass");
    assertThat(
            verdict.apply(
                ImageSettings.builder()
                    .revocation((certificate, issuer, deadline) -> Lookup.found(true))))
        .startsWith("fail")
        .endsWith("is revoked");
  }

  @Test
  void anAuthorityNeedsCriticalBasicConstraints() throws Exception {
    root =
        TestCertificates.issue(
            "lax",
            null,
            now,
            Duration.ofDays(1),
            List.of(
                Extension.create(Extension.basicConstraints, false, new BasicConstraints(true)),
                critical(Extension.keyUsage, new KeyUsage(KeyUsage.keyCertSign))));
    leaf = signer(root, now);

    assertRejected(Map.of(), "needs critical basic constraints");
  }

  @Test
  void otherExtensionsAreNotHeeded() throws Exception {
    leaf = signer(root, now, critical(new ASN1ObjectIdentifier("1.2.3.4"), DERNull.INSTANCE));

    assertThat(verify(TestEnvelopes.cose(IMAGE, Map.of(), leaf, root)).path()).hasSize(2);
  }

  @Test
  void aTimestampCountsOnlyIfAllOfItsRangeLiesInTheCertificatesValidity() throws Exception {
    Instant end = leaf.certificate().getNotAfter().toInstant();

    assertThat(verifyStamped(end.minusSeconds(61)).signedAt()).isEqualTo(end.minusSeconds(61));
    assertThatThrownBy(() -> verifyStamped(end.minusSeconds(59)))
        .hasMessageContaining("but not at");
  }

  private NotaryVerifier.Verified verifyStamped(Instant time) throws Exception {
    NotaryEnvelope plain =
        NotaryEnvelope.parse(NotaryEnvelope.COSE, TestEnvelopes.cose(IMAGE, Map.of(), leaf, root));
    byte[] stamp = TestCertificates.stamp(TestCertificates.stamper(root), plain.signature, time);
    return new NotaryVerifier(List.of(root.certificate()), List.of(root.certificate()))
        .verify(
            new NotaryEnvelope(
                plain.headers,
                plain.payload,
                plain.signedBytes,
                plain.signature,
                List.of(leaf.der(), root.der()),
                stamp),
            IMAGE,
            now.plus(Duration.ofDays(1)));
  }
}
