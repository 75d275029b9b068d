package dev.pratique.image.internal.verify;

import dev.pratique.image.spi.Verification;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What a rule wants to know about each image.
 *
 * @param key equal for plans that ask the same
 * @param asker runs the checks, and returns whether the image passed them and so may be cached
 */
public record VerificationPlan(Object key, Predicate<Function<AttestorCheck, Verification>> asker) {
  public static final VerificationPlan DIGEST_ONLY = new VerificationPlan("digest", ask -> false);
}
