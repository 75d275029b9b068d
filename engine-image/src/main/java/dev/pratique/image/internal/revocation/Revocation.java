package dev.pratique.image.internal.revocation;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import dev.pratique.image.internal.crypto.Der;
import dev.pratique.image.internal.crypto.ImageException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ocsp.OCSPObjectIdentifiers;
import org.bouncycastle.asn1.x509.AccessDescription;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.cert.X509CertificateHolder;

/**
 * Asks a certificate's OCSP responders, and then its revocation lists, until one gives a verdict,
 * as the Notary specification says. The JDK's checker is of no use here: it downloads by itself,
 * past the proxy, the deadline and the rules for addresses.
 */
public final class Revocation {
  private static final int MAX_ADDRESSES = 4;

  /** Returns the body at an address, or throws {@link ImageException}. */
  @FunctionalInterface
  public interface Download {
    byte[] get(String address, int maxBytes, Duration patience);
  }

  private Revocation() {}

  /** Returns whether a certificate says where to check it. */
  public static boolean isCheckable(X509Certificate certificate) {
    return Der.read(
        "certificate",
        () -> {
          X509CertificateHolder parsed = new X509CertificateHolder(certificate.getEncoded());
          return parsed.getExtension(Extension.cRLDistributionPoints) != null
              || !responders(parsed).isEmpty();
        });
  }

  /** Throws {@link ImageException} if no source gives a verdict that holds up. */
  public static boolean isRevoked(
      X509Certificate certificate, X509Certificate issuer, Instant now, Download download) {
    X509CertificateHolder subject =
        Der.read("certificate", () -> new X509CertificateHolder(certificate.getEncoded()));
    Map<String, Callable<Boolean>> sources = new LinkedHashMap<>();
    for (String address : responders(subject)) {
      sources.put(
          "OCSP responder " + address,
          () -> OcspQuery.isRevoked(address, subject, issuer, now, download));
    }
    sources.putAll(lists(subject, issuer, now, download));
    return firstVerdict(sources);
  }

  /** Checks an OCSP responder's own certificate, for which only a list can speak. */
  static boolean isResponderRevoked(
      X509CertificateHolder responder, X509Certificate issuer, Instant now, Download download) {
    return responder.getExtension(OCSPObjectIdentifiers.id_pkix_ocsp_nocheck) == null
        && responder.getExtension(Extension.cRLDistributionPoints) != null
        && firstVerdict(lists(responder, issuer, now, download));
  }

  private static Map<String, Callable<Boolean>> lists(
      X509CertificateHolder subject, X509Certificate issuer, Instant now, Download download) {
    Map<String, Callable<Boolean>> sources = new LinkedHashMap<>();
    for (String address :
        RevocationLists.addresses(subject.getExtensions(), Extension.cRLDistributionPoints)) {
      sources.put(
          "revocation list " + address,
          () -> RevocationLists.isRevoked(address, subject, issuer, now, download));
    }
    return sources;
  }

  private static boolean firstVerdict(Map<String, Callable<Boolean>> sources) {
    List<String> problems = new ArrayList<>();
    for (Map.Entry<String, Callable<Boolean>> source : sources.entrySet()) {
      try {
        return Der.read("reply", source.getValue());
      } catch (ImageException e) {
        problems.add(source.getKey() + ": " + e.getMessage());
      }
    }
    throw unanswered(
        problems.isEmpty()
            ? "the certificate names no HTTP address to ask"
            : String.join("; ", problems));
  }

  static List<String> webAddresses(Stream<GeneralName> names) {
    return names
        .filter(name -> name.getTagNo() == GeneralName.uniformResourceIdentifier)
        .map(name -> name.getName().toString())
        .filter(address -> address.regionMatches(true, 0, "http", 0, 4))
        .limit(MAX_ADDRESSES)
        .toList();
  }

  private static List<String> responders(X509CertificateHolder certificate) {
    AuthorityInformationAccess access =
        Der.read(
            "certificate",
            () -> AuthorityInformationAccess.fromExtensions(certificate.getExtensions()));
    return access == null
        ? List.of()
        : webAddresses(
            Arrays.stream(access.getAccessDescriptions())
                .filter(
                    description ->
                        description.getAccessMethod().equals(AccessDescription.id_ad_ocsp))
                .map(AccessDescription::getAccessLocation));
  }
}
