package dev.pratique.image.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import java.util.Optional;

/**
 * Asks whether an attestor has signed an image or an attestation about it. The engine implements
 * this; use it only during the call that received it.
 */
public interface VerificationRequest {
  /** Returns the image's registry and repository, such as {@code docker.io/library/nginx}. */
  String repository();

  /** Returns the image's digest. The engine pins this digest, whatever the tag says by then. */
  String digest();

  /** Returns {@code Cosign}, {@code SigstoreBundle} or {@code Notary}. */
  String type();

  /**
   * Returns the attestor as its policy has it, with variables substituted: an element of {@code
   * entries} with the {@code repository} and {@code annotations} that it inherits, or an attestor
   * of an ImageValidatingPolicy. Leave it unchanged.
   */
  JsonNode attestor();

  /** Returns the type of attestation that is wanted; nothing if the image's signature is. */
  Optional<String> attestationType();

  /** Returns when the answer is due. */
  Deadline deadline();

  /** Returns the verdict of the engine's own verifiers. */
  Verification verifyBuiltIn();
}
