package dev.pratique.testkit;

import dev.pratique.Decision;

/**
 * The entry point of the assertions. It can be imported statically beside AssertJ's own.
 * Thread-safe.
 */
public final class PolicyAssertions {
  private PolicyAssertions() {}

  /** Returns assertions on a decision, which best comes from a {@link PolicyTester}. */
  public static DecisionAssert assertThat(Decision decision) {
    return new DecisionAssert(decision);
  }
}
