package dev.pratique.image.internal.crypto;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;

/** Finds and validates the path from a certificate to a trusted one. Nothing is fetched. */
public final class CertificateChains {
  /** The most certificates that a signature may bring along. */
  public static final int MAX_LENGTH = 12;

  public static final String CODE_SIGNING = "1.3.6.1.5.5.7.3.3";
  static final String TIME_STAMPING = "1.3.6.1.5.5.7.3.8";
  private static final String ANY_USAGE = "2.5.29.37.0";
  private static final String NAME_CONSTRAINTS = "2.5.29.30";
  private static final int KEY_CERT_SIGN = 5;

  private CertificateChains() {}

  /**
   * Returns the path from the leaf to one of the roots, both included.
   *
   * @param usage the extended key usage that no certificate on the path may rule out
   */
  public static List<X509Certificate> validate(
      X509Certificate leaf,
      List<X509Certificate> intermediates,
      List<X509Certificate> roots,
      Instant at,
      String usage) {
    List<X509Certificate> path = findPath(leaf, intermediates, roots, at, usage);
    if (path.size() > 1) {
      checkConstraints(path, at);
    }
    return path;
  }

  /** Is like {@link #validate}, but heeds no extensions beside basic constraints and key usages. */
  public static List<X509Certificate> findPath(
      X509Certificate leaf,
      List<X509Certificate> intermediates,
      List<X509Certificate> roots,
      Instant at,
      String usage) {
    requireValidAt(leaf, at);
    List<X509Certificate> path = new ArrayList<>(List.of(leaf));
    if (!roots.contains(leaf) && !extend(path, new ArrayList<>(intermediates), roots, at)) {
      throw rejected("x509: certificate signed by unknown authority");
    }
    for (X509Certificate certificate : path) {
      List<String> usages = extendedUsages(certificate);
      if (!usages.isEmpty() && !usages.contains(usage) && !usages.contains(ANY_USAGE)) {
        throw rejected("x509: certificate specifies an incompatible key usage");
      }
    }
    // A root is trusted for what it is, so how it signed itself does not matter.
    path.subList(0, path.size() - 1).forEach(CertificateChains::requireStrongSignature);
    return path;
  }

  /** Returns when the first of the certificates expires. */
  public static Instant expiry(List<X509Certificate> certificates) {
    return certificates.stream()
        .map(certificate -> certificate.getNotAfter().toInstant())
        .min(Comparator.naturalOrder())
        .orElse(Instant.MAX);
  }

  public static boolean isValidAt(X509Certificate certificate, Instant at) {
    return !at.isBefore(certificate.getNotBefore().toInstant())
        && !at.isAfter(certificate.getNotAfter().toInstant());
  }

  public static void requireValidAt(X509Certificate certificate, Instant at) {
    if (!isValidAt(certificate, at)) {
      throw rejected(
          "certificate is valid from "
              + certificate.getNotBefore().toInstant()
              + " to "
              + certificate.getNotAfter().toInstant()
              + ", but not at "
              + at);
    }
  }

  public static boolean isIssuedBy(X509Certificate certificate, X509Certificate issuer) {
    if (!certificate.getIssuerX500Principal().equals(issuer.getSubjectX500Principal())) {
      return false;
    }
    try {
      certificate.verify(issuer.getPublicKey());
      return true;
    } catch (GeneralSecurityException | RuntimeException e) {
      return false;
    }
  }

  public static boolean isSelfSigned(X509Certificate certificate) {
    return isIssuedBy(certificate, certificate);
  }

  public static List<String> extendedUsages(X509Certificate certificate) {
    return Der.read(
        "extended key usage",
        () -> Objects.requireNonNullElse(certificate.getExtendedKeyUsage(), List.of()));
  }

  private static void requireStrongSignature(X509Certificate certificate) {
    AlgorithmIdentifier algorithm =
        Der.read(
            "certificate",
            () -> new X509CertificateHolder(certificate.getEncoded()).getSignatureAlgorithm());
    if (Signatures.hasBrokenHash(algorithm)) {
      throw rejected(
          "x509: certificate "
              + certificate.getSubjectX500Principal()
              + " is signed with the insecure algorithm "
              + certificate.getSigAlgName());
    }
  }

  // Each intermediate is tried once, so cross-signed certificates cannot make the search explode.
  private static boolean extend(
      List<X509Certificate> path,
      List<X509Certificate> untried,
      List<X509Certificate> roots,
      Instant at) {
    X509Certificate last = path.get(path.size() - 1);
    for (X509Certificate root : roots) {
      if (mayIssue(root, path.size() - 1, at) && isIssuedBy(last, root)) {
        path.add(root);
        return true;
      }
    }
    for (X509Certificate next : List.copyOf(untried)) {
      if (mayIssue(next, path.size() - 1, at) && isIssuedBy(last, next) && untried.remove(next)) {
        path.add(next);
        if (extend(path, untried, roots, at)) {
          return true;
        }
        path.remove(path.size() - 1);
      }
    }
    return false;
  }

  private static boolean mayIssue(X509Certificate issuer, int authoritiesBelow, Instant at) {
    boolean[] usage = issuer.getKeyUsage();
    return (issuer.getVersion() < 3 || issuer.getBasicConstraints() >= authoritiesBelow)
        && (usage == null || usage[KEY_CERT_SIGN])
        && isValidAt(issuer, at);
  }

  private static void checkConstraints(List<X509Certificate> path, Instant at) {
    X509Certificate root = path.get(path.size() - 1);
    // The JDK ignores an anchor's name constraints, unless the anchor is on the path as well.
    boolean constrained = root.getExtensionValue(NAME_CONSTRAINTS) != null;
    if (constrained && !isSelfSigned(root)) {
      throw unanswered("name constraints are unsupported on a root that is not self-signed");
    }
    try {
      PKIXParameters parameters = new PKIXParameters(Set.of(new TrustAnchor(root, null)));
      parameters.setRevocationEnabled(false);
      parameters.setPolicyQualifiersRejected(false);
      parameters.setDate(Date.from(at));
      CertPathValidator.getInstance("PKIX")
          .validate(
              CertificateFactory.getInstance("X.509")
                  .generateCertPath(constrained ? path : path.subList(0, path.size() - 1)),
              parameters);
    } catch (GeneralSecurityException | RuntimeException e) {
      throw rejected("x509: invalid certificate chain: " + e.getMessage());
    }
  }
}
