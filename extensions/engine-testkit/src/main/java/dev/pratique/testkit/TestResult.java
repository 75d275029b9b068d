package dev.pratique.testkit;

import dev.pratique.Position;
import dev.pratique.offline.suite.ExpectationResult;

/**
 * How one expectation of a suite came out for one resource. A suite or a path that cannot be used
 * is one failed result with no policy. {@code toString()} gives the whole account. Immutable.
 */
public final class TestResult {
  /** What became of a test; see {@link ExpectationResult.Outcome}. More constants may be added. */
  public enum Outcome {
    /** The expectation holds. */
    PASSED,
    /** There was nothing to compare, in a lenient run. */
    WARNED,
    /** The expectation does not hold, or there was nothing to compare. */
    FAILED
  }

  private final ExpectationResult result;

  TestResult(ExpectationResult result) {
    this.result = result;
  }

  /** Returns what became of the test. */
  public Outcome outcome() {
    return Outcome.valueOf(result.outcome().name());
  }

  /** Returns where the expectation is written. */
  public Position position() {
    return result.position();
  }

  /** Returns the policy as the suite names it, if the result is about one. */
  public String policy() {
    return result.policy();
  }

  /** Returns the rule as the suite names it, if it does. */
  public String rule() {
    return result.rule();
  }

  /** Returns the resource, such as {@code Pod shop/web}, if the result is about one. */
  public String resource() {
    return result.resource();
  }

  /** Returns a name for the test. */
  public String name() {
    return result.name();
  }

  /** Returns {@code Ok}, or what is wrong, on one line. */
  public String reason() {
    return result.reason();
  }

  /** Returns the message of the rule's result, if there is one. */
  public String message() {
    return result.message();
  }

  @Override
  public String toString() {
    return result.toString();
  }
}
