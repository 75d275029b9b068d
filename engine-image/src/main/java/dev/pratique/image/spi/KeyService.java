package dev.pratique.image.spi;

import dev.pratique.Incubating;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import java.security.PublicKey;

/**
 * A key management service, which serves the URIs of one scheme. The engine finds implementations
 * with {@link java.util.ServiceLoader}, calls them on threads of its own, and keeps their answers
 * for ten seconds.
 */
@Incubating
public interface KeyService extends KeySource {
  /** Returns what its URIs have before {@code ://}, such as {@code awskms}. */
  String scheme();

  /**
   * Reads a public key in PEM.
   *
   * @throws IllegalArgumentException if it is malformed, or not ECDSA, RSA or Ed25519
   */
  static PublicKey parseKey(String pem) {
    try {
      return Pem.publicKeys(pem).get(0);
    } catch (ImageException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Is like {@link #parseKey(String)}, for a SubjectPublicKeyInfo in DER. */
  static PublicKey parseKey(byte[] der) {
    return parseKey(Pem.write("PUBLIC KEY", der));
  }
}
