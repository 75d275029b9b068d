package dev.pratique.image.spi;

import dev.pratique.Deadline;
import dev.pratique.spi.Lookup;
import java.security.cert.X509Certificate;

/**
 * Says whether a certificate under a Notary signature is revoked. It is asked about those that name
 * an OCSP responder or a revocation list, once they are known to be trusted.
 */
@FunctionalInterface
public interface RevocationSource {
  /** Returns a source for which nothing is ever revoked. */
  static RevocationSource skip() {
    return (certificate, issuer, deadline) -> Lookup.found(false);
  }

  /** Returns whether the certificate is revoked. Any other answer makes the rule an error. */
  Lookup<Boolean> isRevoked(X509Certificate certificate, X509Certificate issuer, Deadline deadline);
}
