package dev.pratique.testkit;

import dev.pratique.PolicyEngine;
import dev.pratique.offline.suite.SuiteResults;
import dev.pratique.offline.suite.SuiteRunner;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * The {@code kyverno-test.yaml} suites of a test, for {@link SuiteTests} or to be run directly.
 *
 * <pre>{@code
 * SuiteReport report = PolicySuites.in(Path.of("policies")).run();
 * }</pre>
 *
 * <p>{@link SuiteRunner} runs them, and describes each setting. Immutable: each {@code with} method
 * returns a copy.
 */
public final class PolicySuites {
  private final SuiteRunner runner;

  private PolicySuites(SuiteRunner runner) {
    this.runner = runner;
  }

  /** Returns the suites in these files, and below these folders, hidden ones included. */
  public static PolicySuites in(Path... paths) {
    return new PolicySuites(SuiteRunner.in(paths));
  }

  /** Looks for files of this name instead of {@code kyverno-test.yaml}. */
  public PolicySuites withFileName(String name) {
    return new PolicySuites(runner.withFileName(name));
  }

  /** Runs only the tests that fit a selection such as {@code policy=require-*, resource=web}. */
  public PolicySuites withSelector(String selection) {
    return new PolicySuites(runner.withSelector(selection));
  }

  /** Configures the engine of each suite. Calls add up, and run on several threads. */
  public PolicySuites withEngine(Consumer<PolicyEngine.Builder> more) {
    return new PolicySuites(runner.withEngine(more));
  }

  /** Only warns of an expectation that has nothing to be compared with. */
  public PolicySuites withLeniency() {
    return new PolicySuites(runner.withLeniency());
  }

  /** Adds a last test, which fails if {@link Coverage#percent} is below this. */
  public PolicySuites withMinimumCoverage(double percent) {
    return new PolicySuites(runner.withMinimumCoverage(percent));
  }

  /** Reads and runs the suites. Bad input never throws: it becomes a failed test. */
  public SuiteReport run() {
    SuiteResults results = runner.run();
    results.warnings().forEach(FixtureWarnings::log);
    return new SuiteReport(results);
  }
}
