package dev.pratique.image.internal.attestor;

import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.Repository;
import java.util.List;

/** Somebody whose signature a policy wants. Immutable. */
public sealed interface Attestor permits CosignAttestor, NotaryAttestor {
  /** Throws {@link ImageException} unless the attestor has signed the image. */
  void verifySignature(Repository repository, Digest digest, VerificationSources sources);

  /**
   * Returns the attestor's statements of a type about the image, in the registry's order. Throws
   * {@link ImageException} if it has made none of any type.
   */
  List<Attested> verifyAttestations(
      Repository repository, Digest digest, String type, VerificationSources sources);
}
