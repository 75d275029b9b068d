package dev.pratique.internal.extension.image;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/**
 * The image work of one policy for one request. A tag is resolved once, so every answer is about
 * the same digest. Not thread-safe.
 *
 * <p>Attestors and attestations have the shape of the ImageValidatingPolicy CRD. The caller
 * replaces each {@code expression} by its result, under {@code data} for a key and {@code value}
 * for certificates.
 *
 * <p>Every method throws {@code EvaluationException} if there is no answer: a malformed reference,
 * a missing image, an unreachable registry, missing trust material.
 */
public interface ImageSession {
  /**
   * Returns {@code image}, {@code resolvedImage}, {@code registry}, {@code repository}, {@code
   * identifier}, {@code tag} (if the reference has no digest), {@code digest}, {@code manifest},
   * {@code config} and, for an index, {@code imageIndex}.
   */
  JsonNode imageData(String image);

  /** Returns the digest, such as {@code sha256:...}. */
  String resolveDigest(String image);

  /**
   * Verifies the images' signatures concurrently, so that {@link #verifySignature} need not wait
   * for each in turn. Optional; never throws.
   */
  void prefetch(List<String> images, List<JsonNode> attestors);

  /** Returns why the attestor has not signed the image; nothing if it has. */
  Optional<String> verifySignature(String image, JsonNode attestor);

  /** Returns why the attestor has not signed such an attestation; nothing if it has. */
  Optional<String> verifyAttestation(String image, JsonNode attestation, JsonNode attestor);

  /**
   * Returns the newest in-toto statement that {@link #verifyAttestation} accepted before, or the
   * content of a referrer: the verified one if there is one, else the newest of its type.
   */
  JsonNode payload(String image, JsonNode attestation);
}
