package dev.pratique.image.internal.verify;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.spi.Verification;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What a rule wants to know about each image.
 *
 * @param key equal for inquiries that ask the same, with the same credentials
 * @param credentials the policy's {@code secrets} and {@code allowInsecureRegistry}
 * @param asker puts the questions, and returns whether the answers were the ones it hoped for
 */
public record VerificationPlan(
    Object key, JsonNode credentials, Predicate<Function<AttestorCheck, Verification>> asker) {
  private record Resolution(JsonNode credentials) {}

  /** Returns an inquiry that wants only the digest. */
  public static VerificationPlan ofDigest(JsonNode credentials) {
    return new VerificationPlan(new Resolution(credentials), credentials, ask -> false);
  }
}
