package dev.pratique.offline.check;

import dev.pratique.Incubating;
import dev.pratique.RuleResult;
import dev.pratique.Status;

/** A rule's result, with the status that it has in this run. Immutable. */
@Incubating
public final class Finding {
  private final RuleResult result;
  private final Status status;
  private final boolean isInBaseline;

  Finding(RuleResult result, Status status, boolean isInBaseline) {
    this.result = result;
    this.status = status;
    this.isInBaseline = isInBaseline;
  }

  /** Returns what the rule made of the resource. */
  public RuleResult result() {
    return result;
  }

  /**
   * Returns the result's status, except that a failure may count as a warning, and that what the
   * baseline lists is skipped.
   */
  public Status status() {
    return status;
  }

  /** Returns whether the {@link Baseline} lists this violation. */
  public boolean isInBaseline() {
    return isInBaseline;
  }

  /** Returns whether the status is a failure, a warning or an error. */
  public boolean isProblem() {
    return status != Status.PASS && status != Status.SKIP;
  }
}
