package dev.pratique.testkit;

import static java.util.Objects.requireNonNull;

import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Position;
import dev.pratique.testkit.internal.decision.Wording;
import dev.pratique.testkit.internal.suite.Finding;
import dev.pratique.testkit.internal.suite.Selector;
import dev.pratique.testkit.internal.suite.Suite;
import dev.pratique.testkit.internal.suite.SuiteFiles;
import dev.pratique.testkit.internal.suite.SuiteReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs {@code kyverno-test.yaml} suites, strictly: an expectation that cannot be compared with a
 * result fails, and so does a suite that cannot be read or a path that holds none.
 *
 * <pre>{@code
 * SuiteReport report = PolicySuites.in(Path.of("policies")).run();
 * }</pre>
 *
 * <p>{@link SuiteTests} makes JUnit tests of them; this class needs neither JUnit nor AssertJ.
 * Immutable: each {@code with} method returns a copy.
 */
public final class PolicySuites {
  private final List<Path> paths;
  private final String fileName;
  private final Selector selector;
  private final Consumer<PolicyEngine.Builder> settings;
  private final boolean isLenient;
  private final double minimumCoverage;

  private PolicySuites(
      List<Path> paths,
      String fileName,
      Selector selector,
      Consumer<PolicyEngine.Builder> settings,
      boolean isLenient,
      double minimumCoverage) {
    this.paths = paths;
    this.fileName = requireNonNull(fileName);
    this.selector = selector;
    this.settings = settings;
    this.isLenient = isLenient;
    this.minimumCoverage = minimumCoverage;
  }

  /**
   * Returns the suites in these files, and below these folders, hidden ones included.
   *
   * @throws IllegalArgumentException if no path is given
   */
  public static PolicySuites in(Path... paths) {
    if (paths.length == 0) {
      throw new IllegalArgumentException("name at least one file or folder of suites");
    }
    return new PolicySuites(
        List.of(paths), "kyverno-test.yaml", Selector.ALL, engine -> {}, false, 0);
  }

  /** Looks for files of this name instead of {@code kyverno-test.yaml}. */
  public PolicySuites withFileName(String name) {
    return new PolicySuites(paths, name, selector, settings, isLenient, minimumCoverage);
  }

  /**
   * Runs only some tests. It is a failure if that leaves none.
   *
   * @param selection such as {@code policy=require-*, rule=check-tag, resource=web}
   * @throws IllegalArgumentException if it is malformed
   */
  public PolicySuites withSelector(String selection) {
    return new PolicySuites(
        paths, fileName, Selector.parse(selection), settings, isLenient, minimumCoverage);
  }

  /**
   * Configures the engine of each suite, after the suite's own files have: functions, a clock,
   * image settings, other sources. Calls add up. Suites run in parallel, so it has to be
   * thread-safe.
   */
  public PolicySuites withEngine(Consumer<PolicyEngine.Builder> more) {
    return new PolicySuites(
        paths, fileName, selector, settings.andThen(more), isLenient, minimumCoverage);
  }

  /**
   * Only warns of an expectation on a resource that never matched, on a name that does not exist or
   * on an invalid policy. A wrong result or resource still fails.
   */
  public PolicySuites withLeniency() {
    return new PolicySuites(paths, fileName, selector, settings, true, minimumCoverage);
  }

  /**
   * Adds a last test, which fails if {@link Coverage#percent} is below this.
   *
   * @throws IllegalArgumentException if it is not between 0 and 100
   */
  public PolicySuites withMinimumCoverage(double percent) {
    return new PolicySuites(
        paths, fileName, selector, settings, isLenient, Coverage.checkedPercent(percent));
  }

  /** Reads and runs the suites. Bad input never throws: it becomes a failed test. */
  public SuiteReport run() {
    Coverage coverage = Coverage.empty();
    List<TestResult> results = new ArrayList<>();
    Map<Path, Path> files = new LinkedHashMap<>();
    for (Path path : paths) {
      find(path, results)
          .forEach(file -> files.putIfAbsent(file.toAbsolutePath().normalize(), file));
    }
    List.copyOf(files.values()).parallelStream()
        .map(file -> run(file, coverage))
        .toList()
        .forEach(results::addAll);
    if (results.isEmpty()) {
      results.add(failure(paths.get(0), "The selector matches no test", ""));
    }
    if (minimumCoverage > 0) {
      results.add(coverageResult(coverage));
    }
    return new SuiteReport(results, coverage);
  }

  private List<Path> find(Path path, List<TestResult> results) {
    try {
      List<Path> files = Files.exists(path) ? SuiteFiles.below(path, fileName) : List.of();
      if (files.isEmpty()) {
        results.add(
            failure(
                path,
                Files.exists(path)
                    ? "There is no " + fileName + " below this folder"
                    : "There is no such file or folder",
                ""));
      }
      return files;
    } catch (IOException e) {
      results.add(failure(path, "The folder cannot be searched: " + e, ""));
      return List.of();
    }
  }

  private List<TestResult> run(Path file, Coverage coverage) {
    List<Manifest> documents;
    try {
      documents = Manifests.of(file).read();
    } catch (InvalidInputException e) {
      return List.of(unreadable(file, e));
    }
    if (documents.isEmpty()) {
      return List.of(failure(file, "The file holds no suite", ""));
    }
    List<TestResult> results = new ArrayList<>();
    for (Manifest document : documents) {
      try {
        Suite suite = SuiteReader.read(file, document);
        new SuiteRun(suite, settings, coverage)
            .run(selector)
            .forEach(finding -> results.add(new TestResult(finding, isLenient)));
      } catch (InvalidInputException e) {
        results.add(unreadable(file, e));
      }
    }
    return results;
  }

  private TestResult coverageResult(Coverage coverage) {
    Finding.Label label = new Finding.Label(Position.of("coverage", 0, 0), "", "", "", "");
    return new TestResult(
        coverage.percent() >= minimumCoverage
            ? label.met("")
            : label.unmet(
                coverage.shortfall(minimumCoverage),
                Wording.section("Rules:", coverage.toString())),
        false);
  }

  private static TestResult unreadable(Path file, InvalidInputException problem) {
    return failure(
        file,
        "The suite cannot be read",
        Wording.section("Problems:", String.valueOf(problem.getMessage())));
  }

  private static TestResult failure(Path path, String reason, String details) {
    return new TestResult(
        Finding.broken(Position.of(path.toString(), 0, 0), reason, details), false);
  }
}
