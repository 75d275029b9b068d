package dev.pratique.image.internal.verify;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.util.Objects.requireNonNull;

import dev.pratique.Status;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.spi.Verification;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answers to an inquiry about one image.
 *
 * @param digest what the answers are about; null if the tag could not be resolved
 * @param unresolved why it could not
 */
public record Evidence(
    @Nullable Digest digest,
    @Nullable ImageException unresolved,
    Map<String, Verification> answers,
    boolean isCached) {

  public Verification answer(AttestorCheck question) {
    return requireNonNull(answers.get(question.id()));
  }

  /** Returns a verdict as the problem that it reports; null for a pass. */
  public static @Nullable ImageException problem(Verification verdict) {
    if (verdict.status() == Status.PASS) {
      return null;
    }
    return verdict.status() == Status.FAIL
        ? rejected(verdict.reason())
        : unanswered(verdict.reason());
  }

  static Verification verdict(ImageException problem) {
    return problem.isRejection()
        ? Verification.rejected(problem.getMessage())
        : Verification.failed(problem.getMessage());
  }
}
