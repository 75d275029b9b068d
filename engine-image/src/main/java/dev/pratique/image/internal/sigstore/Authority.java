package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.CertificateChains;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Pem;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;

/** A certificate or timestamp authority, and the time during which it is trusted. */
public record Authority(
    List<X509Certificate> roots, List<X509Certificate> others, Validity validity) {
  /** Trusts each of the certificates. */
  public static Authority ofRoots(List<X509Certificate> roots) {
    return new Authority(roots, List.of(), Validity.ALWAYS);
  }

  /** Trusts the last certificate of a chain. */
  public static Authority ofChain(List<X509Certificate> chain) {
    return ofChain(chain, Validity.ALWAYS);
  }

  /** Trusts the self-signed ones among certificates in any order. */
  public static Authority ofSelfSigned(List<X509Certificate> certificates) {
    List<X509Certificate> roots =
        certificates.stream().filter(CertificateChains::isSelfSigned).toList();
    if (roots.isEmpty()) {
      throw rejected("the chain has no root certificate");
    }
    return new Authority(roots, certificates, Validity.ALWAYS);
  }

  /**
   * Returns whether a path runs through the end of this chain, and not through a sibling under the
   * same root.
   */
  boolean endsOn(List<X509Certificate> path) {
    List<X509Certificate> named = Stream.concat(others.stream(), roots.stream()).toList();
    return path.stream()
        .filter(named::contains)
        .anyMatch(
            candidate ->
                named.stream()
                    .noneMatch(
                        other ->
                            !other.equals(candidate)
                                && CertificateChains.isIssuedBy(other, candidate)));
  }

  static Authority parse(JsonNode authority) {
    List<X509Certificate> chain = chain(authority.path("certChain"));
    return ofChain(chain, Validity.parse(authority.path("validFor")));
  }

  static List<X509Certificate> chain(JsonNode chain) {
    List<JsonNode> certificates =
        Documents.list(chain, "certificates", CertificateChains.MAX_LENGTH);
    if (certificates.isEmpty()) {
      throw rejected("the certificate chain is empty");
    }
    return certificates.stream()
        .map(certificate -> Pem.certificate(Documents.binary(certificate, "rawBytes")))
        .toList();
  }

  private static Authority ofChain(List<X509Certificate> chain, Validity validity) {
    int last = chain.size() - 1;
    return new Authority(List.of(chain.get(last)), chain.subList(0, last), validity);
  }
}
