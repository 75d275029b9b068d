package dev.pratique.image.internal.notary;

import static dev.pratique.image.TestCertificates.authority;
import static dev.pratique.image.TestCertificates.critical;
import static dev.pratique.image.TestCertificates.issue;
import static dev.pratique.image.TestCertificates.signer;
import static dev.pratique.image.TestCertificates.stamp;
import static dev.pratique.image.TestCertificates.stamper;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.image.TestCertificates.Holder;
import dev.pratique.image.internal.crypto.CertificateChains;
import dev.pratique.image.internal.crypto.Digest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What Notary asks of the certificates behind a signature and its timestamp. */
class NotaryChainTest {
  private static final Digest IMAGE = Digest.of(new byte[1]);

  private final Instant now = Instant.now();
  private Holder root;
  private Holder leaf;

  @BeforeEach
  void issueChain() throws Exception {
    root = authority("root", null);
    leaf = signer(root, now);
  }

  private Holder rootWith(Extension constraints, String algorithm) throws Exception {
    Extension issues = critical(Extension.keyUsage, new KeyUsage(KeyUsage.keyCertSign));
    return issue("other", null, now, Duration.ofDays(1), List.of(constraints, issues), algorithm);
  }

  private Holder rootSignedWithSha1() throws Exception {
    return rootWith(
        critical(Extension.basicConstraints, new BasicConstraints(true)), "SHA1withECDSA");
  }

  private static NotaryEnvelope envelope(Holder... chain) throws Exception {
    return NotaryEnvelope.parse(NotaryEnvelope.COSE, TestEnvelopes.cose(IMAGE, Map.of(), chain));
  }

  private NotaryVerifier.Verified verify(Holder signer, Holder trusted) throws Exception {
    return new NotaryVerifier(List.of(trusted.certificate()), List.of())
        .verify(envelope(signer, trusted), IMAGE, now);
  }

  private NotaryVerifier.Verified verifyStamped(Holder stampersRoot, Instant time)
      throws Exception {
    NotaryEnvelope plain = envelope(leaf, root);
    var stamped =
        new NotaryEnvelope(
            plain.headers,
            plain.payload,
            plain.signedBytes,
            plain.signature,
            List.of(leaf.der(), root.der()),
            stamp(stamper(stampersRoot), plain.signature, time));
    return new NotaryVerifier(List.of(root.certificate()), List.of(stampersRoot.certificate()))
        .verify(stamped, IMAGE, now);
  }

  @Test
  void notEvenARootMayBeSignedWithSha1() throws Exception {
    Holder weak = rootSignedWithSha1();

    assertThatThrownBy(() -> verify(signer(weak, now), weak))
        .hasMessageEndingWith("is signed with SHA-1");
    assertThatThrownBy(() -> verifyStamped(weak, now)).hasMessageEndingWith("is signed with SHA-1");
  }

  @Test
  void anAuthorityThatMayHaveNoneBelowItIsStillAnAuthority() throws Exception {
    BasicConstraints last = new BasicConstraints(0);
    Holder lax =
        rootWith(Extension.create(Extension.basicConstraints, false, last), "SHA256withECDSA");
    Holder signingAuthority = signer(root, now, critical(Extension.basicConstraints, last));

    assertThatThrownBy(() -> verify(signer(lax, now), lax))
        .hasMessageEndingWith("needs critical basic constraints");
    assertThatThrownBy(() -> verify(signingAuthority, root)).hasMessageContaining("to be no CA");
  }

  @Test
  void aTimestampThatMayLieBeforeTheCertificateBeganDoesNotCount() {
    Instant start = leaf.certificate().getNotBefore().toInstant();

    assertThatThrownBy(() -> verifyStamped(root, start.plusSeconds(59)))
        .hasMessageContaining("but not at");
  }

  @Test
  void onlyATimestampLetsASignatureOutliveItsCertificate() throws Exception {
    assertThat(verify(leaf, root).expiry()).isEqualTo(leaf.certificate().getNotAfter().toInstant());
    assertThat(verifyStamped(root, now).expiry()).isEqualTo(Instant.MAX);
  }

  @Test
  void aChainMayBeJustSoLong() throws Exception {
    int most = CertificateChains.MAX_LENGTH;

    assertThat(envelope(Collections.nCopies(most, leaf).toArray(Holder[]::new)).chain)
        .hasSize(most);
    assertThatThrownBy(() -> envelope(Collections.nCopies(most + 1, leaf).toArray(Holder[]::new)))
        .hasMessageStartingWith("a signature needs 1 to");
  }
}
