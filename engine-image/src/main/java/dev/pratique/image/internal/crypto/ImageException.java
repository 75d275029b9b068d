package dev.pratique.image.internal.crypto;

import java.util.List;
import java.util.stream.Collectors;

/** Why an image could not be verified. The only exception that parsers and verifiers throw. */
public final class ImageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean rejection;

  private ImageException(String message, boolean rejection) {
    super(message, null, false, false);
    this.rejection = rejection;
  }

  /** The evidence is missing, malformed or wrong: the rule fails. */
  public static ImageException rejected(String message) {
    return new ImageException(message, true);
  }

  /** Something is unreachable, unsupported or not configured: the rule is an error. */
  public static ImageException unanswered(String message) {
    return new ImageException(message, false);
  }

  /** Joins several reasons. The result is a rejection only if each of them is. */
  public static ImageException joined(List<ImageException> reasons, String separator) {
    return new ImageException(
        reasons.stream().map(ImageException::getMessage).collect(Collectors.joining(separator)),
        reasons.stream().allMatch(ImageException::isRejection));
  }

  public boolean isRejection() {
    return rejection;
  }

  public ImageException prefixed(String prefix) {
    return new ImageException(prefix + getMessage(), rejection);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
