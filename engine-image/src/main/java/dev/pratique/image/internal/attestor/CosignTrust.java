package dev.pratique.image.internal.attestor;

import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.sigstore.SigningCertificate;
import dev.pratique.image.internal.sigstore.SigstoreVerifier;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import dev.pratique.image.spi.TufRepository;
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
 * @param root the policy's own trusted root, which stands in for that of {@code tuf}
 * @param logAddress where to look for missing log entries; empty for the trusted logs
 */
public record CosignTrust(
    @Nullable PublicKey key,
    String keyUri,
    @Nullable X509Certificate pinned,
    @Nullable Hash hash,
    TrustMaterial own,
    Set<SigstoreVerifier.Proof> required,
    List<Identity> identities,
    @Nullable TrustMaterial root,
    TufRepository tuf,
    String logAddress) {
  public SigstoreVerifier verifier(VerificationSources sources) {
    TrustMaterial base =
        root != null
            ? root
            : sources.trustedRoot(
                tuf, SigstoreVerifier.whatLacks(own, hasKey(), required).isPresent());
    TrustMaterial trust = own.orElse(base);
    SigstoreVerifier verifier =
        new SigstoreVerifier(
            trust,
            keyUri.isEmpty() ? key : sources.key(keyUri),
            pinned,
            hash,
            required,
            RekorSearch.of(logAddress, trust, root == null ? base : TrustMaterial.NONE, sources));
    verifier.requireTrust();
    return verifier;
  }

  private boolean hasKey() {
    return key != null || !keyUri.isEmpty();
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
