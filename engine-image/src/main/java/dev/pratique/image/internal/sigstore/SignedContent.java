package dev.pratique.image.internal.sigstore;

import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Hash;
import java.security.PublicKey;
import java.util.List;

/** Something signed, with its signature. */
public sealed interface SignedContent permits MessageSignature, DsseEnvelope {
  /** Returns the signature, if the key made it with one of the hashes. */
  byte[] verify(PublicKey key, List<Hash> hashes);

  /** Returns whether the signed bytes have this digest. */
  boolean hasDigest(Digest digest);
}
