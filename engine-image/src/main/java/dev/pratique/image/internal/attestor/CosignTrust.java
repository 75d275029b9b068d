package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.sigstore.SigningCertificate;
import dev.pratique.image.internal.sigstore.SigstoreVerifier;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whose Sigstore signatures count. It is a key, or else a certificate under the authorities.
 *
 * @param keyUri where to get the key; empty if it is in the policy or there is none
 * @param own the trust material in the policy, each part of which replaces the host's
 * @param identities those of which a certificate has to name one; none for any
 * @param namesTuf whether the policy wants its own TUF repository rather than the host's root
 */
public record CosignTrust(
    @Nullable PublicKey key,
    String keyUri,
    @Nullable X509Certificate pinned,
    @Nullable Hash hash,
    TrustMaterial own,
    Set<SigstoreVerifier.Proof> required,
    List<Identity> identities,
    boolean namesTuf) {

  public SigstoreVerifier verifier(VerificationSources surroundings) {
    SigstoreVerifier verifier =
        new SigstoreVerifier(
            namesTuf ? own : own.orElse(surroundings.trustedRoot()),
            keyUri.isEmpty() ? key : surroundings.key(keyUri),
            pinned,
            hash,
            required);
    try {
      verifier.requireTrust();
      return verifier;
    } catch (ImageException e) {
      throw namesTuf
          ? unanswered(
              "`tuf` is unsupported: put the roots and log keys into the policy, or remove it to"
                  + " use the engine's trusted root")
          : e;
    }
  }

  /** Returns why the signer is not the one that is wanted, if that is so. */
  public Optional<String> mismatch(Optional<SigningCertificate> signer) {
    List<String> reasons = new ArrayList<>();
    for (Identity identity : identities) {
      Optional<String> reason =
          signer.isEmpty() ? Optional.of("certificate not found") : identity.mismatch(signer.get());
      if (reason.isEmpty()) {
        return reason;
      }
      reasons.add(reason.get());
    }
    return reasons.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", reasons));
  }
}
