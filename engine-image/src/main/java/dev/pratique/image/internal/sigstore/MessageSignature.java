package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.Signatures;
import java.security.PublicKey;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A signature on plain bytes, or on an artifact of which only the digest is at hand. */
public final class MessageSignature implements SignedContent {
  private final byte @Nullable [] message;
  private final Digest digest;
  private final byte[] signature;

  public MessageSignature(byte[] message, byte[] signature) {
    this.message = message;
    this.digest = Digest.of(message);
    this.signature = signature;
  }

  MessageSignature(Digest digest, byte[] signature) {
    this.message = null;
    this.digest = digest;
    this.signature = signature;
  }

  @Override
  public byte[] verify(PublicKey key, List<Hash> hashes) {
    byte[] signed = message;
    if (signed == null
        ? Signatures.verifyDigest(key, digest, signature)
        : hashes.stream().anyMatch(hash -> Signatures.verify(key, hash, signed, signature))) {
      return signature;
    }
    if (key instanceof ECPublicKey) {
      throw rejected("invalid signature when validating ASN.1 encoded signature");
    }
    throw rejected(
        key instanceof RSAPublicKey
            ? "crypto/rsa: verification error"
            : "failed to verify signature");
  }

  Optional<Digest> digest(Hash hash) {
    return message == null
        ? Optional.of(digest).filter(known -> known.hash() == hash)
        : Optional.of(Digest.of(hash, message));
  }

  @Override
  public boolean hasDigest(Digest other) {
    return message == null ? digest.equals(other) : other.matches(message);
  }
}
