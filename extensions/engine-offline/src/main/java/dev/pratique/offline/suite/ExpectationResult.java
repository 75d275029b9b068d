package dev.pratique.offline.suite;

import dev.pratique.Incubating;
import dev.pratique.Position;
import dev.pratique.offline.internal.suite.Assessment;

/**
 * How one expectation of a suite came out for one resource. A suite or a path that cannot be used
 * is one failed result with no policy. {@code toString()} gives the whole account. Immutable.
 */
@Incubating
public final class ExpectationResult {
  /** What became of a test. More constants may be added. */
  public enum Outcome {
    /** The expectation was compared, and holds. */
    PASSED,
    /**
     * There was nothing to compare, which a {@linkplain SuiteRunner#withLeniency lenient} run
     * allows.
     */
    WARNED,
    /** The expectation does not hold, or there was nothing to compare. */
    FAILED
  }

  private final Assessment assessment;
  private final Outcome outcome;

  ExpectationResult(Assessment assessment, boolean isLenient) {
    this.assessment = assessment;
    this.outcome =
        switch (assessment.kind()) {
          case MET -> Outcome.PASSED;
          case UNMET -> Outcome.FAILED;
          case UNCHECKED -> isLenient ? Outcome.WARNED : Outcome.FAILED;
        };
  }

  /** Returns what became of the test. */
  public Outcome outcome() {
    return outcome;
  }

  /** Returns where the expectation is written. */
  public Position position() {
    return assessment.label().position();
  }

  /** Returns the policy as the suite names it; empty if the result is about no one policy. */
  public String policy() {
    return assessment.label().policy();
  }

  /** Returns the rule as the suite names it; empty if it names none. */
  public String rule() {
    return assessment.label().rule();
  }

  /** Returns the resource, such as {@code Pod shop/web}; empty if the result is about none. */
  public String resource() {
    return assessment.label().resource();
  }

  /** Returns a name for the test, such as {@code require-labels/team on Pod shop/web: fail}. */
  public String name() {
    if (policy().isEmpty()) {
      return position().toString();
    }
    return policy()
        + (rule().isEmpty() ? "" : "/" + rule())
        + " on "
        + resource()
        + ": "
        + assessment.label().expected();
  }

  /** Returns {@code Ok}, or what is wrong, on one line. Its wording may change. */
  public String reason() {
    return assessment.reason();
  }

  /** Returns the message of the rule's result; empty if there is none. */
  public String message() {
    return assessment.message();
  }

  /** Returns the position, the name, the reason, and for a failure a diff and an explanation. */
  @Override
  public String toString() {
    return (policy().isEmpty() ? name() : position() + " " + name())
        + "\n"
        + reason()
        + assessment.details();
  }
}
