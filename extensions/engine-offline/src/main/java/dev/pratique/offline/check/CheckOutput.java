package dev.pratique.offline.check;

import dev.pratique.Incubating;
import dev.pratique.PolicySet;

/** Receives the results of a {@link ResourceCheck} as they come, so that no run holds them all. */
@Incubating
@FunctionalInterface
public interface CheckOutput {
  /** Is called first, on the thread that runs the check. */
  default void begin(PolicySet policies) {}

  /**
   * Does the work for one resource that needs no order, on any thread.
   *
   * @return the rest of the work, which is run on the check's thread in the order of the input
   */
  Runnable prepare(CheckedResource resource);

  /** Is called last, on the thread that runs the check. */
  default void end(CheckSummary summary) {}

  /** Returns whether this shows every offending field, where Kyverno's messages name the first. */
  default boolean showsViolations() {
    return false;
  }
}
