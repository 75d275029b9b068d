package dev.pratique.testkit;

import java.util.List;

/** What {@link PolicySuites#run} found. Thread-safe. */
public final class SuiteReport {
  private final List<TestResult> results;
  private final Coverage coverage;

  SuiteReport(List<TestResult> results, Coverage coverage) {
    this.results = List.copyOf(results);
    this.coverage = coverage;
  }

  /** Returns the results, by file and then as written. There is at least one. */
  public List<TestResult> results() {
    return results;
  }

  /** Returns the results that failed. */
  public List<TestResult> failures() {
    return results.stream()
        .filter(result -> result.outcome() == TestResult.Outcome.FAILED)
        .toList();
  }

  /** Returns what the rules of all suites were seen to do. */
  public Coverage coverage() {
    return coverage;
  }

  /** Returns the summary line of {@code kyverno test}, in which a warning counts as passed. */
  @Override
  public String toString() {
    int failed = failures().size();
    return "Test Summary: "
        + (results.size() - failed)
        + " tests passed and "
        + failed
        + " tests failed";
  }
}
