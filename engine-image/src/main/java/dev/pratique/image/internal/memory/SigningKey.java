package dev.pratique.image.internal.memory;

import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.Pem;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** An ECDSA P-256 key that exists only in memory. Thread-safe. */
public final class SigningKey {
  /** Wide enough for whatever clock a test gives its engine. */
  static final Instant LONG_AGO = Instant.parse("2000-01-01T00:00:00Z");

  static final Instant FAR_OFF = Instant.parse("2999-01-01T00:00:00Z");

  private final KeyPair pair;

  public SigningKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      pair = generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot make ECDSA keys", e);
    }
  }

  public String pem() {
    return Pem.write("PUBLIC KEY", der());
  }

  byte[] der() {
    return pair.getPublic().getEncoded();
  }

  byte[] id() {
    return Hash.SHA256.of(der());
  }

  byte[] sign(byte[] message) {
    return sign("SHA256withECDSA", message);
  }

  byte[] signJose(byte[] message) {
    return sign("SHA256withECDSAinP1363Format", message);
  }

  /** Starts a certificate for this key. */
  X509v3CertificateBuilder certificate(String issuer, String subject, Instant from, Instant to) {
    return new X509v3CertificateBuilder(
        new X500Name("CN=" + issuer),
        new BigInteger(1, Arrays.copyOf(id(), 16)),
        Date.from(from),
        Date.from(to),
        new X500Name("CN=" + subject),
        SubjectPublicKeyInfo.getInstance(der()));
  }

  /** Signs a certificate, and returns its DER. */
  byte[] issue(X509v3CertificateBuilder certificate) throws IOException {
    try {
      return certificate
          .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()))
          .getEncoded();
    } catch (OperatorCreationException e) {
      throw new IllegalStateException("this JVM cannot sign with ECDSA", e);
    }
  }

  private byte[] sign(String algorithm, byte[] message) {
    try {
      Signature signer = Signature.getInstance(algorithm);
      signer.initSign(pair.getPrivate());
      signer.update(message);
      return signer.sign();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot sign with ECDSA", e);
    }
  }
}
