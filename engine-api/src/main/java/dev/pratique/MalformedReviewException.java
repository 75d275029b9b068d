package dev.pratique;

/** A body has no readable {@code request.uid}, so no valid answer exists. Respond with HTTP 400. */
public final class MalformedReviewException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Creates an exception that says what is wrong with the body. */
  public MalformedReviewException(String message) {
    super(message);
  }
}
