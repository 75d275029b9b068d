package dev.pratique.cel.internal.policy.image;

import dev.pratique.Policy;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.MemoKey;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The signature and attestation checks that all policies made for one request, for {@code
 * validationConfigurations.required}. Not thread-safe.
 */
final class VerifiedImages {
  private static final MemoKey<VerifiedImages> KEY = MemoKey.unique();

  private final Map<String, Boolean> byClusterPolicies = new HashMap<>();
  private final Map<String, Boolean> byAnyPolicy = new HashMap<>();

  static VerifiedImages of(RuleContext context) {
    return context.environment().memo(KEY, VerifiedImages::new);
  }

  void record(Policy checker, String image, boolean verified) {
    byAnyPolicy.merge(image, verified, Boolean::logicalOr);
    if (checker.namespace().isEmpty()) {
      byClusterPolicies.merge(image, verified, Boolean::logicalOr);
    }
  }

  /**
   * Returns why an image does not count as verified. A cluster-wide policy does not take the word
   * of a namespaced one, whose author could trust any key.
   */
  Optional<String> objection(Policy asker, String image) {
    Boolean verified = (asker.namespace().isEmpty() ? byClusterPolicies : byAnyPolicy).get(image);
    if (verified == null) {
      return Optional.of(
          "image "
              + image
              + " is not verified: no policy performed a signature or attestation check on it");
    }
    return verified
        ? Optional.empty()
        : Optional.of("image " + image + " failed signature or attestation verification");
  }
}
