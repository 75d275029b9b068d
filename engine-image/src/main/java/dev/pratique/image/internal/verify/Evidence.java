package dev.pratique.image.internal.verify;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.Status;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.spi.Verification;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.image.ImageReference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the checks of a plan found out about one image.
 *
 * @param digest what the answers are about; null if the tag could not be resolved
 * @param unresolved why it could not
 * @param findings each signature that was found, and what was made of it
 */
public record Evidence(
    @Nullable Digest digest,
    @Nullable ImageException unresolved,
    Map<String, Verification> answers,
    List<Finding> findings,
    boolean isCached) {
  /** One signature under one attestor. */
  public record Finding(String attestor, String signature, String verdict) {}

  /** Says which signatures were found, and why each was or was not accepted. */
  public void explain(ImageReference image, Trace trace) {
    if (!trace.isOn()) {
      return;
    }
    TextNode name = TextNode.valueOf(image.reference());
    if (isCached) {
      trace.step(Explanation.Kind.IMAGE, "the signatures of %v are known from the cache", name);
    }
    for (Finding finding : findings) {
      trace.step(
          Explanation.Kind.IMAGE,
          "%v, attestor %v, signature %v: %v",
          name,
          TextNode.valueOf(finding.attestor),
          TextNode.valueOf(finding.signature),
          TextNode.valueOf(finding.verdict));
    }
  }

  public Verification answer(AttestorCheck check) {
    return requireNonNull(answers.get(check.id()));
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
