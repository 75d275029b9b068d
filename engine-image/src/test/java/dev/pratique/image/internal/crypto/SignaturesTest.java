package dev.pratique.image.internal.crypto;

import static dev.pratique.image.TestCertificates.authority;
import static dev.pratique.image.TestCertificates.keys;
import static dev.pratique.image.TestCertificates.sign;
import static dev.pratique.image.TestCertificates.signer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.image.TestCertificates.Holder;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignaturesTest {
  private static final byte[] MESSAGE = {1};
  private static final byte[] OTHER = {2};

  @ParameterizedTest
  @CsvSource({"EC, SHA256withECDSA", "RSA, SHA256withRSA"})
  void aSignatureHoldsForItsDigestAloneAndAMalformedOneForNone(String kind, String algorithm)
      throws Exception {
    KeyPair keys = keys(kind);
    byte[] signature = sign(keys, algorithm, MESSAGE);

    assertThat(Signatures.verifyDigest(keys.getPublic(), Digest.of(MESSAGE), signature)).isTrue();
    assertThat(Signatures.verifyDigest(keys.getPublic(), Digest.of(OTHER), signature)).isFalse();
    assertThat(Signatures.verify(keys.getPublic(), Hash.SHA256, MESSAGE, new byte[1])).isFalse();
  }

  @Test
  void anRsaKeyMaySignWithPss() throws Exception {
    KeyPair keys = keys("RSA");
    Signature signer = Signature.getInstance("RSASSA-PSS");
    signer.setParameter(new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, 32, 1));
    signer.initSign(keys.getPrivate());
    signer.update(MESSAGE);
    byte[] signature = signer.sign();

    assertThat(Signatures.verify(keys.getPublic(), Hash.SHA256, MESSAGE, signature)).isTrue();
    assertThat(Signatures.verify(keys.getPublic(), Hash.SHA256, OTHER, signature)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"256, SHA256", "384, SHA384", "521, SHA512"})
  void aCurveHasItsHash(int bits, Hash hash) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(bits);

    assertThat(Signatures.usualHash(generator.generateKeyPair().getPublic())).isEqualTo(hash);
  }

  @Test
  void aCertificateIsSelfSignedOnlyByItsOwnKeyAndHasAPathOnlyWhileItIsValid() throws Exception {
    Instant now = Instant.now();
    Holder root = authority("root", null);
    Holder expired = signer(root, now.minus(Duration.ofDays(1)));

    assertThat(CertificateChains.isSelfSigned(authority("root", root).certificate())).isFalse();
    assertThatThrownBy(
            () ->
                CertificateChains.findPath(
                    expired.certificate(),
                    List.of(),
                    List.of(root.certificate()),
                    now,
                    CertificateChains.CODE_SIGNING))
        .hasMessageContaining("but not at");
  }
}
