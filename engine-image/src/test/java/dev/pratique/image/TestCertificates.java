package dev.pratique.image;

import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.Pem;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaCertStore;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoGeneratorBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.operator.jcajce.JcaDigestCalculatorProviderBuilder;
import org.bouncycastle.tsp.TSPAlgorithms;
import org.bouncycastle.tsp.TimeStampRequestGenerator;
import org.bouncycastle.tsp.TimeStampTokenGenerator;

/** Makes keys and certificates for tests. */
public final class TestCertificates {
  private TestCertificates() {}

  /** A key with its certificate. */
  public record Holder(String name, KeyPair keys, X509Certificate certificate) {
    public byte[] der() throws CertificateException {
      return certificate.getEncoded();
    }

    public String pem() throws CertificateException {
      return Pem.write("CERTIFICATE", der());
    }

    public byte[] sign(String algorithm, byte[] message) throws GeneralSecurityException {
      return TestCertificates.sign(keys, algorithm, message);
    }
  }

  public static KeyPair keys(String algorithm) throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    if (!algorithm.equals("Ed25519")) {
      generator.initialize(algorithm.equals("EC") ? 256 : 2048);
    }
    return generator.generateKeyPair();
  }

  public static byte[] sign(KeyPair keys, String algorithm, byte[] message)
      throws GeneralSecurityException {
    Signature signer = Signature.getInstance(algorithm);
    signer.initSign(keys.getPrivate());
    signer.update(message);
    return signer.sign();
  }

  public static Extension critical(ASN1ObjectIdentifier id, ASN1Encodable value)
      throws IOException {
    return Extension.create(id, true, value);
  }

  public static Extension usage(KeyPurposeId purpose) throws IOException {
    return critical(Extension.extendedKeyUsage, new ExtendedKeyUsage(purpose));
  }

  public static Extension named(int type, String name) throws IOException {
    return critical(
        Extension.subjectAlternativeName, new GeneralNames(new GeneralName(type, name)));
  }

  /** Without an issuer it is self-signed. */
  public static Holder authority(String name, Holder issuer, Extension... more) throws Exception {
    List<Extension> extensions = new ArrayList<>(List.of(more));
    extensions.add(critical(Extension.basicConstraints, new BasicConstraints(true)));
    extensions.add(
        critical(
            Extension.keyUsage,
            new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign | KeyUsage.digitalSignature)));
    return issue(name, issuer, Instant.now(), Duration.ofDays(365), extensions);
  }

  /** It is valid for an hour on either side of a time. */
  public static Holder signer(Holder issuer, Instant around, Extension... more) throws Exception {
    List<Extension> extensions = new ArrayList<>(List.of(more));
    extensions.add(critical(Extension.keyUsage, new KeyUsage(KeyUsage.digitalSignature)));
    extensions.add(usage(KeyPurposeId.id_kp_codeSigning));
    return issue("signer", issuer, around, Duration.ofHours(1), extensions);
  }

  public static Holder issue(
      String name, Holder issuer, Instant around, Duration span, List<Extension> extensions)
      throws Exception {
    return issue(name, issuer, around, span, extensions, "SHA256withECDSA");
  }

  public static Holder issue(
      String name,
      Holder issuer,
      Instant around,
      Duration span,
      List<Extension> extensions,
      String algorithm)
      throws Exception {
    KeyPair keys = keys("EC");
    X509v3CertificateBuilder certificate =
        new JcaX509v3CertificateBuilder(
            new X500Name("CN=" + (issuer == null ? name : issuer.name)),
            BigInteger.valueOf(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE)),
            Date.from(around.minus(span)),
            Date.from(around.plus(span)),
            new X500Name("CN=" + name),
            keys.getPublic());
    for (Extension extension : extensions) {
      certificate.addExtension(extension);
    }
    PrivateKey signing = (issuer == null ? keys : issuer.keys).getPrivate();
    byte[] der =
        certificate.build(new JcaContentSignerBuilder(algorithm).build(signing)).getEncoded();
    return new Holder(name, keys, Pem.certificate(der));
  }

  /** Returns a self-signed certificate for a server on the loopback interface. */
  public static Holder server() throws Exception {
    return authority("server", null, named(GeneralName.iPAddress, "127.0.0.1"));
  }

  public static Holder stamper(Holder root) throws Exception {
    return issue(
        "stamper",
        root,
        Instant.now(),
        Duration.ofDays(30),
        List.of(
            usage(KeyPurposeId.id_kp_timeStamping),
            critical(Extension.keyUsage, new KeyUsage(KeyUsage.digitalSignature))));
  }

  /** Returns an RFC 3161 timestamp, with its certificate, that may be a minute off. */
  public static byte[] stamp(Holder stamper, byte[] content, Instant time) throws Exception {
    TimeStampTokenGenerator tokens =
        new TimeStampTokenGenerator(
            new JcaSimpleSignerInfoGeneratorBuilder()
                .build("SHA256withECDSA", stamper.keys().getPrivate(), stamper.certificate()),
            new JcaDigestCalculatorProviderBuilder()
                .build()
                .get(new AlgorithmIdentifier(TSPAlgorithms.SHA256)),
            new ASN1ObjectIdentifier("1.2.3"));
    tokens.setAccuracySeconds(60);
    tokens.addCertificates(new JcaCertStore(List.of(stamper.certificate())));
    TimeStampRequestGenerator request = new TimeStampRequestGenerator();
    request.setCertReq(true);
    return tokens
        .generate(
            request.generate(TSPAlgorithms.SHA256, Hash.SHA256.of(content)),
            BigInteger.ONE,
            Date.from(time))
        .getEncoded();
  }
}
