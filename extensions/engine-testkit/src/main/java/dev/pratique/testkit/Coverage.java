package dev.pratique.testkit;

import dev.pratique.PolicySet;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.offline.internal.rule.Percentages;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.offline.suite.RuleCoverage;
import dev.pratique.spi.EvaluationListener;
import java.time.Duration;
import java.util.List;

/**
 * Which rules were seen to pass, to fail, or never ran; {@code toString()} gives a table. {@link
 * RuleCoverage} says what counts. Thread-safe.
 */
public final class Coverage implements EvaluationListener {
  private final RuleCoverage seen;

  Coverage(RuleCoverage seen) {
    this.seen = seen;
  }

  /** Starts to measure these policies. Add it to the options of each evaluation as a listener. */
  public static Coverage of(PolicySet policies) {
    return new Coverage(RuleCoverage.of(policies));
  }

  @Override
  public void onResult(RuleResult result, Duration took) {
    seen.onResult(result, took);
  }

  /** Returns the rules that passed at least once, by name. */
  public List<Rule> passed() {
    return seen.passed();
  }

  /** Returns the rules that failed at least once, by name. */
  public List<Rule> failed() {
    return seen.failed();
  }

  /** Returns the rules that no request matched, by name. */
  public List<Rule> neverRan() {
    return seen.neverRan();
  }

  /** Returns the share of all cases that were seen, from 0 to 100; 0 if there is no rule. */
  public double percent() {
    return seen.percent();
  }

  /**
   * Fails a test whose coverage is too low.
   *
   * @throws AssertionError with the table, if {@link #percent} is lower
   * @throws IllegalArgumentException if the minimum is not between 0 and 100
   */
  public void requireAtLeast(double minimum) {
    if (percent() < Percentages.checked(minimum)) {
      throw new AssertionError(
          seen.shortfall(minimum) + Descriptions.section("Rules:", toString()));
    }
  }

  @Override
  public String toString() {
    return seen.toString();
  }
}
