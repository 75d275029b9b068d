package dev.pratique.internal.extension;

/**
 * The body of an image rule, which runs in two stages: {@link #verify} after the mutations, and
 * {@link #evaluate} after the validations. Immutable.
 */
public interface ImageBody extends RuleBody {
  /**
   * Verifies the images, and may pin them. A validating call runs this too, because it trusts
   * nothing that the mutating call wrote; it then drops the outcome.
   */
  Outcome verify(RuleContext context);

  /** Starts the slow work that {@link #verify} will wait for. It may not be called at all. */
  default void anticipate(RuleContext context) {}
}
