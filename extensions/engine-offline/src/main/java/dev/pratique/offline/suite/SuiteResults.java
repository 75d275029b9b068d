package dev.pratique.offline.suite;

import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import java.util.Comparator;
import java.util.List;

/** What {@link SuiteRunner#run} found. Thread-safe. */
@Incubating
public final class SuiteResults {
  private final List<ExpectationResult> results;
  private final RuleCoverage coverage;
  private final List<Diagnostic> warnings;

  SuiteResults(List<ExpectationResult> results, RuleCoverage coverage, List<Diagnostic> warnings) {
    this.results = List.copyOf(results);
    this.coverage = coverage;
    this.warnings =
        warnings.stream()
            .distinct()
            .sorted(Comparator.comparing(each -> each.position().file()))
            .toList();
  }

  /** Returns misspelt fields in resources, and what Kyverno no longer reads. These fail no test. */
  public List<Diagnostic> warnings() {
    return warnings;
  }

  /** Returns the results, by file and then as written. There is at least one. */
  public List<ExpectationResult> results() {
    return results;
  }

  /** Returns the results that failed. */
  public List<ExpectationResult> failures() {
    return results.stream()
        .filter(result -> result.outcome() == ExpectationResult.Outcome.FAILED)
        .toList();
  }

  /** Returns what the rules of all suites were seen to do. */
  public RuleCoverage coverage() {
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
