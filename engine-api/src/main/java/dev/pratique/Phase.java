package dev.pratique;

/** A part of an evaluation. Phases run in this order. More constants may be added. */
public enum Phase {
  /** Mutation, then the verification and pinning of images. */
  MUTATE,
  /** The validation that can deny a request or add a warning to the answer. */
  VALIDATE,
  /** The validation that is only reported, and so can wait until the answer has gone. */
  AUDIT,
  /**
   * Generation, and the mutation of other resources. Nothing is written: see {@link
   * Decision#changes}.
   */
  GENERATE,
  /**
   * Cleanup and deleting policies: a {@link Status#PASS} says that the resource is due for
   * deletion.
   */
  CLEANUP
}
