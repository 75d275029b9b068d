package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/**
 * What the server presents, all in PEM.
 *
 * @param authority what the API server is told to trust
 */
record Identity(String chain, String key, String authority) {
  private static final Duration LIFETIME = Duration.ofDays(3650);

  /** Makes a self-signed certificate for these DNS names and addresses. */
  static Identity create(Collection<String> hosts) throws GeneralSecurityException, IOException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    KeyPair pair = generator.generateKeyPair();
    X500Name subject = new X500Name("CN=pratique");
    GeneralName[] names =
        hosts.stream()
            .map(
                it ->
                    new GeneralName(
                        IPAddress.isValid(it) ? GeneralName.iPAddress : GeneralName.dNSName, it))
            .toArray(GeneralName[]::new);
    try {
      byte[] certificate =
          new JcaX509v3CertificateBuilder(
                  subject,
                  new BigInteger(120, new SecureRandom()),
                  Date.from(Instant.now().minus(Duration.ofHours(1))),
                  Date.from(Instant.now().plus(LIFETIME)),
                  subject,
                  pair.getPublic())
              .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names))
              .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()))
              .getEncoded();
      String chain = pem("CERTIFICATE", certificate);
      return new Identity(chain, pem("PRIVATE KEY", pair.getPrivate().getEncoded()), chain);
    } catch (OperatorCreationException e) {
      throw new GeneralSecurityException(e);
    }
  }

  private static String pem(String type, byte[] der) throws IOException {
    StringWriter text = new StringWriter();
    try (PemWriter writer = new PemWriter(text)) {
      writer.writeObject(new PemObject(type, der));
    }
    return text.toString();
  }

  Certificate[] certificates() throws GeneralSecurityException {
    Certificate[] certificates =
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(chain.getBytes(UTF_8)))
            .toArray(Certificate[]::new);
    if (certificates.length == 0) {
      throw new GeneralSecurityException("there is no certificate");
    }
    return certificates;
  }

  Instant expiry() throws GeneralSecurityException {
    return ((X509Certificate) certificates()[0]).getNotAfter().toInstant();
  }

  /** Throws if the PEM is malformed, or the key is not the certificate's, as in mid-renewal. */
  SSLContext sslContext() throws GeneralSecurityException, IOException {
    Certificate[] certificates = certificates();
    PrivateKey privateKey = privateKey(certificates[0].getPublicKey().getAlgorithm());
    String algorithm = privateKey.getAlgorithm().replace("EC", "ECDSA");
    Signature proof =
        Signature.getInstance(algorithm.startsWith("Ed") ? algorithm : "SHA256with" + algorithm);
    proof.initSign(privateKey);
    byte[] signature = proof.sign();
    proof.initVerify(certificates[0].getPublicKey());
    if (!proof.verify(signature)) {
      throw new GeneralSecurityException("the key does not belong to the certificate");
    }
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("server", privateKey, new char[0], certificates);
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, new char[0]);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }

  private PrivateKey privateKey(String algorithm) throws GeneralSecurityException, IOException {
    try (PEMParser parser = new PEMParser(new StringReader(key))) {
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
            instanceof PrivateKeyInfo info) {
          return KeyFactory.getInstance(algorithm)
              .generatePrivate(new PKCS8EncodedKeySpec(info.getEncoded()));
        }
      }
    }
    throw new GeneralSecurityException("there is no unencrypted private key");
  }

  @Override
  public String toString() {
    return chain;
  }
}
