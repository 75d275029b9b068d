package dev.pratique.internal.value.budget;

import dev.pratique.Deadline;
import dev.pratique.Limits;

/**
 * The steps and output left to the current rule, and the time left to the evaluation. Not
 * thread-safe.
 */
public final class Budget {
  // Reading the clock costs as much as many steps.
  private static final int STEPS_PER_CLOCK_READ = 4096;

  private final Limits limits;
  private final Deadline deadline;
  private long steps;
  private long nextCheck;
  private long output;
  private long kept;

  public Budget(Limits limits, Deadline deadline) {
    this.limits = limits;
    this.deadline = deadline;
    reset();
  }

  /** Returns a budget that starts now and has the limits' own timeout. */
  public static Budget of(Limits limits) {
    return new Budget(limits, Deadline.after(limits.timeout()));
  }

  public Limits limits() {
    return limits;
  }

  public Deadline deadline() {
    return deadline;
  }

  /** Starts the next rule, so that a runaway rule spoils no other. */
  public void reset() {
    steps = 0;
    output = kept;
    nextCheck = Math.min(STEPS_PER_CLOCK_READ, limits.steps());
  }

  /**
   * Counts what the current rule built against the later rules too, because the decision has it.
   */
  public void keepOutput() {
    kept = Math.max(kept, Math.min(output, limits.outputSize()));
  }

  /** Counts this many bytes of the decision against the later rules. */
  public void keep(long bytes) {
    kept += bytes;
  }

  /** Charges for visiting this many values. Call it wherever work grows with the input. */
  public void spend(long count) {
    steps += count;
    if (steps > nextCheck) {
      check();
    }
  }

  /** Charges for about this many bytes of new values. Call it before building them. */
  public void grow(long bytes) {
    output += bytes;
    checkOutput();
  }

  /** Refuses scratch space past the output limit. It is not charged, since it is soon let go. */
  public void checkScratch(long items, int bytesEach) {
    if (items * bytesEach > limits.outputSize()) {
      throw new AbortException(
          "the rule needs more than "
              + limits.outputSize()
              + " bytes to work in (limit: outputSize)");
    }
  }

  public void checkOutput() {
    if (output > limits.outputSize() || output < 0) {
      throw new AbortException(
          (kept > limits.outputSize() / 100 ? "the rules" : "the rule")
              + " built more than "
              + limits.outputSize()
              + " bytes of values (limit: outputSize)");
    }
  }

  /** Also ends the rule if its thread was interrupted, and leaves the thread's flag set. */
  public void checkDeadline() {
    if (Thread.currentThread().isInterrupted()) {
      throw new AbortException("the evaluation was interrupted");
    }
    if (deadline.isExpired()) {
      throw new AbortException(
          "the deadline passed before the rule was evaluated (limit: timeout)");
    }
  }

  private void check() {
    if (steps > limits.steps()) {
      throw new AbortException(
          "the rule took more than " + limits.steps() + " steps (limit: steps)");
    }
    checkDeadline();
    nextCheck = Math.min(steps + STEPS_PER_CLOCK_READ, limits.steps());
  }
}
