package dev.pratique.image.internal.attestor;

import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Instant;

/** What an attestor may ask for while it verifies. Methods throw {@link ImageException}. */
public interface VerificationSources {
  RegistryReader registry();

  Instant now();

  /** Returns the host's trusted root; an empty one if it gave none. */
  TrustMaterial trustedRoot();

  /** Returns the key in a Secret ({@code k8s://namespace/name}) or a key management service. */
  PublicKey key(String uri);

  boolean isRevoked(X509Certificate certificate, X509Certificate issuer);
}
