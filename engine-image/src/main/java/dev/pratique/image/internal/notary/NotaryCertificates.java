package dev.pratique.image.internal.notary;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import dev.pratique.image.internal.crypto.CertificateChains;
import dev.pratique.image.internal.crypto.SignedTimestamp;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** What the Notary signature specification asks of a certificate chain, beyond RFC 5280. */
final class NotaryCertificates {
  private static final String KEY_USAGE = "2.5.29.15";
  private static final String BASIC_CONSTRAINTS = "2.5.29.19";
  private static final int DIGITAL_SIGNATURE = 0;
  private static final int NON_REPUDIATION = 1;

  /** Any usage, TLS servers, TLS clients, email and timestamps. */
  private static final Set<String> OTHER_PURPOSES =
      Set.of(
          "2.5.29.37.0",
          "1.3.6.1.5.5.7.3.1",
          "1.3.6.1.5.5.7.3.2",
          "1.3.6.1.5.5.7.3.4",
          "1.3.6.1.5.5.7.3.8");

  private NotaryCertificates() {}

  /** Checks the chain of an envelope against the path that was validated from it. */
  static void check(List<X509Certificate> chain, List<X509Certificate> path) {
    if (!chain.equals(path)) {
      throw rejected("the certificate chain is out of order, or has an unrelated certificate");
    }
    for (X509Certificate certificate : chain) {
      Set<String> critical = certificate.getCriticalExtensionOIDs();
      if (critical == null || !critical.contains(KEY_USAGE)) {
        throw rejected(
            "certificate " + certificate.getSubjectX500Principal() + " needs a critical key usage");
      }
      if (certificate.getBasicConstraints() >= 0 && !critical.contains(BASIC_CONSTRAINTS)) {
        throw rejected(
            "certificate "
                + certificate.getSubjectX500Principal()
                + " needs critical basic constraints");
      }
      requireStrong(certificate);
    }
    X509Certificate leaf = chain.get(0);
    if (!onlySigns(leaf)
        || !Collections.disjoint(CertificateChains.extendedUsages(leaf), OTHER_PURPOSES)) {
      throw rejected("the signing certificate has to be no CA, and be for signing code alone");
    }
  }

  /** Checks a timestamp's authority, and that the signer's path was valid however far it is off. */
  static void checkTimestamp(SignedTimestamp.Verified stamp, List<X509Certificate> signersPath) {
    stamp.path().forEach(NotaryCertificates::requireStrong);
    if (!onlySigns(stamp.path().get(0))) {
      throw rejected("the timestamp's certificate has to be no CA, and be for signing alone");
    }
    for (X509Certificate certificate : signersPath) {
      CertificateChains.requireValidAt(certificate, stamp.time().minus(stamp.accuracy()));
      CertificateChains.requireValidAt(certificate, stamp.time().plus(stamp.accuracy()));
    }
  }

  private static boolean onlySigns(X509Certificate leaf) {
    boolean[] usage = leaf.getKeyUsage();
    return leaf.getBasicConstraints() < 0
        && usage != null
        && usage[DIGITAL_SIGNATURE]
        && IntStream.range(NON_REPUDIATION + 1, usage.length).noneMatch(bit -> usage[bit]);
  }

  private static void requireStrong(X509Certificate certificate) {
    String name = "certificate " + certificate.getSubjectX500Principal();
    if (certificate.getSigAlgName().startsWith("SHA1")) {
      throw rejected(name + " is signed with SHA-1");
    }
    PublicKey key = certificate.getPublicKey();
    if ((key instanceof RSAPublicKey rsa && rsa.getModulus().bitLength() < 2048)
        || (key instanceof ECPublicKey ec && ec.getParams().getOrder().bitLength() < 256)) {
      throw rejected(name + " has too short a key");
    }
  }
}
