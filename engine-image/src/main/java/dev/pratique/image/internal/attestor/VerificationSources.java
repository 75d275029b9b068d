package dev.pratique.image.internal.attestor;

import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import dev.pratique.image.spi.TufRepository;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Optional;

/** What an attestor may ask for while it verifies. Methods throw {@link ImageException}. */
public interface VerificationSources {
  RegistryReader registry();

  Instant now();

  /**
   * Returns a trusted root; an empty one if there is none.
   *
   * @param isNeeded false if the attestor can do without, and so nothing is to be downloaded
   */
  TrustMaterial trustedRoot(TufRepository repository, boolean isNeeded);

  /** Returns the key in a Secret ({@code k8s://namespace/name}) or a key management service. */
  PublicKey key(String uri);

  boolean isRevoked(X509Certificate certificate, X509Certificate issuer);

  /** Returns whether {@link #download} may be called. */
  boolean isOnline();

  /**
   * Returns what is at an address, if anything is.
   *
   * @param isHosts whether the host chose the address, and not the policy
   */
  Optional<byte[]> download(String address, int maxBytes, boolean isHosts);

  /** Keeps the result from being cached past a time. */
  void expireBy(Instant time);

  /** Says, for an explanation, what was made of a signature. */
  void note(String signature, String verdict);
}
