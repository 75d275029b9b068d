package dev.pratique.image.spi;

import dev.pratique.Deadline;
import dev.pratique.spi.Lookup;
import java.security.PublicKey;

/** Finds the public keys that policies name by URI, such as {@code awskms:///alias/release}. */
@FunctionalInterface
public interface KeySource {
  /** Returns the key: ECDSA, RSA or Ed25519. */
  Lookup<PublicKey> find(String uri, Deadline deadline);
}
