package dev.pratique.testkit;

import dev.pratique.offline.suite.SuiteResults;
import java.util.List;

/** What {@link PolicySuites#run} found. Thread-safe. */
public final class SuiteReport {
  private final SuiteResults found;

  SuiteReport(SuiteResults found) {
    this.found = found;
  }

  /** Returns the results, by file and then as written. There is at least one. */
  public List<TestResult> results() {
    return found.results().stream().map(TestResult::new).toList();
  }

  /** Returns the results that failed. */
  public List<TestResult> failures() {
    return found.failures().stream().map(TestResult::new).toList();
  }

  /** Returns what the rules of all suites were seen to do. */
  public Coverage coverage() {
    return new Coverage(found.coverage());
  }

  /** Returns the summary line of {@code kyverno test}, in which a warning counts as passed. */
  @Override
  public String toString() {
    return found.toString();
  }
}
