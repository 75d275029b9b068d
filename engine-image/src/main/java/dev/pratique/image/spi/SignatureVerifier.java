package dev.pratique.image.spi;

/**
 * Decides whether one attestor has signed one image. Counting attestors, conditions, pinning and
 * caching stay with the engine.
 *
 * <pre>{@code
 * SignatureVerifier verifier = request ->
 *     revoked.contains(request.digest())
 *         ? Verification.rejected("withdrawn")
 *         : request.verifyBuiltIn();
 * }</pre>
 */
@FunctionalInterface
public interface SignatureVerifier {
  /** Returns the verdict. Calls for different images may overlap. */
  Verification verify(VerificationRequest request);
}
