package dev.pratique.offline.suite;

import static java.util.Objects.requireNonNull;

import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Position;
import dev.pratique.offline.internal.rule.Percentages;
import dev.pratique.offline.internal.suite.Assessment;
import dev.pratique.offline.internal.suite.Suite;
import dev.pratique.offline.internal.suite.SuiteFiles;
import dev.pratique.offline.internal.suite.SuiteReader;
import dev.pratique.offline.internal.suite.TestSelector;
import dev.pratique.offline.internal.text.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs {@code kyverno-test.yaml} suites, strictly: an expectation that cannot be compared with a
 * result fails, and so does a suite that cannot be read or a path that holds none.
 *
 * <pre>{@code
 * SuiteResults report = SuiteRunner.in(Path.of("policies")).run();
 * }</pre>
 *
 * <p>Immutable: each {@code with} method returns a copy.
 */
@Incubating
public final class SuiteRunner {
  private final List<Path> paths;
  private String fileName = "kyverno-test.yaml";
  private TestSelector selector = TestSelector.ALL;
  private Consumer<PolicyEngine.Builder> settings = engine -> {};
  private Limits limits = Limits.defaults();
  private boolean isLenient;
  private double minimumCoverage;

  private SuiteRunner(List<Path> paths) {
    this.paths = paths;
  }

  /**
   * Returns the suites in these files, and below these folders, hidden ones included.
   *
   * @throws IllegalArgumentException if no path is given
   */
  public static SuiteRunner in(Path... paths) {
    if (paths.length == 0) {
      throw new IllegalArgumentException("name at least one file or folder of suites");
    }
    return new SuiteRunner(List.of(paths));
  }

  private SuiteRunner with(Consumer<SuiteRunner> change) {
    SuiteRunner copy = new SuiteRunner(paths);
    copy.fileName = fileName;
    copy.selector = selector;
    copy.settings = settings;
    copy.limits = limits;
    copy.isLenient = isLenient;
    copy.minimumCoverage = minimumCoverage;
    change.accept(copy);
    return copy;
  }

  /** Sets the limits for the suites' policies and resources. */
  public SuiteRunner withLimits(Limits bounds) {
    return with(copy -> copy.limits = requireNonNull(bounds));
  }

  /** Looks for files of this name instead of {@code kyverno-test.yaml}. */
  public SuiteRunner withFileName(String name) {
    return with(copy -> copy.fileName = requireNonNull(name));
  }

  /**
   * Runs only some tests. It is a failure if that leaves none.
   *
   * @param selection such as {@code policy=require-*, rule=check-tag, resource=web}
   * @throws IllegalArgumentException if it is malformed
   */
  public SuiteRunner withSelector(String selection) {
    return with(copy -> copy.selector = TestSelector.parse(selection));
  }

  /**
   * Configures the engine of each suite, after the suite's own files have: functions, a clock,
   * image settings, other sources. Calls add up. Suites run in parallel, so it has to be
   * thread-safe.
   */
  public SuiteRunner withEngine(Consumer<PolicyEngine.Builder> more) {
    return with(copy -> copy.settings = settings.andThen(more));
  }

  /**
   * Only warns of an expectation on a resource that never matched, on a name that does not exist or
   * on an invalid policy. A wrong result or resource still fails.
   */
  public SuiteRunner withLeniency() {
    return with(copy -> copy.isLenient = true);
  }

  /**
   * Adds a last test, which fails if {@link RuleCoverage#percent} is below this. A run of only the
   * tests that a {@linkplain #withSelector selector} picks does not get it.
   *
   * @throws IllegalArgumentException if it is not between 0 and 100
   */
  public SuiteRunner withMinimumCoverage(double percent) {
    return with(copy -> copy.minimumCoverage = Percentages.checked(percent));
  }

  /** Reads and runs the suites. Bad input never throws: it becomes a failed test. */
  public SuiteResults run() {
    RuleCoverage coverage = RuleCoverage.empty();
    List<ExpectationResult> results = new ArrayList<>();
    List<Diagnostic> warnings = Collections.synchronizedList(new ArrayList<>());
    Map<Path, Path> files = new LinkedHashMap<>();
    for (Path path : paths) {
      find(path, results)
          .forEach(file -> files.putIfAbsent(file.toAbsolutePath().normalize(), file));
    }
    List.copyOf(files.values()).parallelStream()
        .map(file -> run(file, coverage, warnings))
        .toList()
        .forEach(results::addAll);
    if (results.isEmpty()) {
      results.add(failure(paths.get(0), "The selector matches no test", ""));
    }
    if (minimumCoverage > 0 && selector.equals(TestSelector.ALL)) {
      results.add(coverageResult(coverage));
    }
    return new SuiteResults(results, coverage, warnings);
  }

  private List<Path> find(Path path, List<ExpectationResult> results) {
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

  private List<ExpectationResult> run(Path file, RuleCoverage coverage, List<Diagnostic> warnings) {
    List<Manifest> documents;
    try {
      documents = Manifests.of(file).read();
    } catch (InvalidInputException e) {
      return List.of(unreadable(file, e));
    }
    if (documents.isEmpty()) {
      return List.of(failure(file, "The file holds no suite", ""));
    }
    List<ExpectationResult> results = new ArrayList<>();
    for (Manifest document : documents) {
      try {
        Suite suite = SuiteReader.read(file, document);
        warnings.addAll(suite.warnings());
        new SuiteRun(suite, limits, settings, coverage)
            .run(selector, warnings::add)
            .forEach(assessment -> results.add(new ExpectationResult(assessment, isLenient)));
      } catch (InvalidInputException e) {
        results.add(unreadable(file, e));
      }
    }
    return results;
  }

  private ExpectationResult coverageResult(RuleCoverage coverage) {
    Assessment.Label label = new Assessment.Label(Position.of("coverage", 0, 0), "", "", "", "");
    return new ExpectationResult(
        coverage.percent() >= minimumCoverage
            ? label.met("")
            : label.unmet(
                coverage.shortfall(minimumCoverage),
                Descriptions.section("Rules:", coverage.toString())),
        false);
  }

  private static ExpectationResult unreadable(Path file, InvalidInputException problem) {
    return failure(
        file,
        "The suite cannot be read",
        Descriptions.section("Problems:", String.valueOf(problem.getMessage())));
  }

  private static ExpectationResult failure(Path path, String reason, String details) {
    return new ExpectationResult(
        Assessment.broken(Position.of(path.toString(), 0, 0), reason, details), false);
  }
}
