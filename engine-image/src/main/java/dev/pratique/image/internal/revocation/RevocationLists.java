package dev.pratique.image.internal.revocation;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import dev.pratique.image.internal.crypto.Der;
import java.io.IOException;
import java.math.BigInteger;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.DistributionPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.IssuingDistributionPoint;
import org.bouncycastle.cert.CertException;
import org.bouncycastle.cert.X509CRLEntryHolder;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.jspecify.annotations.Nullable;

/** Looks a certificate up in a revocation list, and in the delta list that it names. */
final class RevocationLists {
  private static final int MAX_BYTES = 16 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int CRL_SIGN = 6;
  private static final Set<ASN1ObjectIdentifier> UNDERSTOOD =
      Set.of(Extension.issuingDistributionPoint, Extension.deltaCRLIndicator);

  private RevocationLists() {}

  /** Returns the addresses in an extension that lists distribution points. */
  static List<String> addresses(@Nullable Extensions extensions, ASN1ObjectIdentifier name) {
    return Der.read(
        "distribution point",
        () -> {
          CRLDistPoint points =
              CRLDistPoint.getInstance(Extensions.getExtensionParsedValue(extensions, name));
          return points == null
              ? List.of()
              : Revocation.webAddresses(
                  Arrays.stream(points.getDistributionPoints())
                      .map(DistributionPoint::getDistributionPoint)
                      .flatMap(RevocationLists::names));
        });
  }

  static boolean isRevoked(
      String address,
      X509CertificateHolder subject,
      X509Certificate issuer,
      Instant now,
      Revocation.Download download)
      throws IOException, CertException, OperatorCreationException {
    X509CRLHolder list = verified(download.get(address, MAX_BYTES, PATIENCE), subject, issuer);
    if (list.getExtension(Extension.deltaCRLIndicator) != null || !covers(list, subject)) {
      throw unanswered("it does not list all revoked certificates of this kind");
    }
    X509CRLEntryHolder entry = list.getRevokedCertificate(subject.getSerialNumber());
    boolean revoked = entry != null;
    // Only a hold can be lifted, so for any other reason the list need not be current.
    if (entry != null && !hasReason(entry, CRLReason.certificateHold)) {
      return true;
    }
    requireCurrent(list, now);
    if (list.getExtension(Extension.freshestCRL) == null) {
      return revoked;
    }
    List<String> deltas = addresses(list.getExtensions(), Extension.freshestCRL);
    if (deltas.isEmpty()) {
      throw unanswered("its delta list has no HTTP address");
    }
    X509CRLHolder delta =
        verified(download.get(deltas.get(0), MAX_BYTES, PATIENCE), subject, issuer);
    requireCurrent(delta, now);
    BigInteger base = number(list, Extension.cRLNumber);
    if (number(delta, Extension.deltaCRLIndicator).compareTo(base) > 0
        || number(delta, Extension.cRLNumber).compareTo(base) < 0) {
      throw unanswered("its delta list belongs to another version");
    }
    X509CRLEntryHolder change = delta.getRevokedCertificate(subject.getSerialNumber());
    return change == null ? revoked : !hasReason(change, CRLReason.removeFromCRL);
  }

  private static X509CRLHolder verified(
      byte[] der, X509CertificateHolder subject, X509Certificate issuer)
      throws IOException, CertException, OperatorCreationException {
    X509CRLHolder list = new X509CRLHolder(der);
    boolean[] usage = issuer.getKeyUsage();
    if (!list.getIssuer().equals(subject.getIssuer())
        || (usage != null && !usage[CRL_SIGN])
        || !list.isSignatureValid(
            new JcaContentVerifierProviderBuilder().build(issuer.getPublicKey()))) {
      throw unanswered("it is not signed by the certificate's issuer");
    }
    if (list.hasExtensions()
        && !UNDERSTOOD.containsAll(List.of(list.getExtensions().getCriticalExtensionOIDs()))) {
      throw unanswered("it has an unsupported critical extension");
    }
    return list;
  }

  private static void requireCurrent(X509CRLHolder list, Instant now) {
    if (list.getNextUpdate() == null
        || now.isAfter(list.getNextUpdate().toInstant())
        || list.getThisUpdate().toInstant().isAfter(now.plus(OcspQuery.CLOCK_SKEW))) {
      throw unanswered("it is not current");
    }
  }

  /**
   * An issuer may split its list, and a part for other certificates says nothing about this one.
   */
  private static boolean covers(X509CRLHolder list, X509CertificateHolder subject) {
    IssuingDistributionPoint scope =
        IssuingDistributionPoint.getInstance(
            Extensions.getExtensionParsedValue(
                list.getExtensions(), Extension.issuingDistributionPoint));
    if (scope == null) {
      return true;
    }
    BasicConstraints constraints = BasicConstraints.fromExtensions(subject.getExtensions());
    boolean isAuthority = constraints != null && constraints.isCA();
    return !scope.isIndirectCRL()
        && !scope.onlyContainsAttributeCerts()
        && scope.getOnlySomeReasons() == null
        && !(isAuthority ? scope.onlyContainsUserCerts() : scope.onlyContainsCACerts())
        && (scope.getDistributionPoint() == null
            || !Collections.disjoint(
                Revocation.webAddresses(names(scope.getDistributionPoint())),
                addresses(subject.getExtensions(), Extension.cRLDistributionPoints)));
  }

  private static boolean hasReason(X509CRLEntryHolder entry, int code) {
    Extension reason = entry.getExtension(Extension.reasonCode);
    return reason != null
        && CRLReason.getInstance(reason.getParsedValue()).getValue().intValue() == code;
  }

  private static BigInteger number(X509CRLHolder list, ASN1ObjectIdentifier name) {
    Extension number = list.getExtension(name);
    if (number == null) {
      throw unanswered("it or its delta list is not numbered");
    }
    return ASN1Integer.getInstance(number.getParsedValue()).getValue();
  }

  private static Stream<GeneralName> names(@Nullable DistributionPointName point) {
    return point == null || point.getType() != DistributionPointName.FULL_NAME
        ? Stream.empty()
        : Arrays.stream(GeneralNames.getInstance(point.getName()).getNames());
  }
}
