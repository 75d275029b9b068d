package dev.pratique.image.internal.crypto;

import java.util.List;
import java.util.stream.Collectors;

/** Why an image could not be verified. The only exception that parsers and verifiers throw. */
public final class ImageException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED_REASONS = 100;

  private enum Kind {
    REJECTED,
    LOGIN_REFUSED,
    PAST_LIMIT,
    UNANSWERED
  }

  private final Kind kind;

  private ImageException(String message, Kind kind) {
    super(message, null, false, false);
    this.kind = kind;
  }

  /** The evidence is missing, malformed or wrong: the rule fails. */
  public static ImageException rejected(String message) {
    return new ImageException(message, Kind.REJECTED);
  }

  /** A rejection that another login might not have met. */
  public static ImageException loginRefused(String message) {
    return new ImageException(message, Kind.LOGIN_REFUSED);
  }

  /** A rejection of something that may be genuine, but is more than can be read. */
  static ImageException pastLimit(String message) {
    return new ImageException(message, Kind.PAST_LIMIT);
  }

  /** Something is unreachable, unsupported or not configured: the rule is an error. */
  public static ImageException unanswered(String message) {
    return new ImageException(message, Kind.UNANSWERED);
  }

  public static ImageException timeout() {
    return unanswered("no answer by the deadline (limit: timeout)");
  }

  /** Joins several reasons. The result is a rejection only if each of them is. */
  public static ImageException joined(List<ImageException> reasons, String separator) {
    return new ImageException(
        reasons.stream()
            .limit(MAX_QUOTED_REASONS)
            .map(ImageException::getMessage)
            .collect(Collectors.joining(separator)),
        reasons.stream().allMatch(ImageException::isRejection) ? Kind.REJECTED : Kind.UNANSWERED);
  }

  public boolean isRejection() {
    return kind != Kind.UNANSWERED;
  }

  public boolean isPastLimit() {
    return kind == Kind.PAST_LIMIT;
  }

  public boolean isLoginRefused() {
    return kind == Kind.LOGIN_REFUSED;
  }

  public ImageException prefixed(String prefix) {
    return new ImageException(prefix + getMessage(), kind);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
