package dev.pratique.maven;

import static java.util.Objects.requireNonNullElse;

import dev.pratique.offline.report.SuiteReportFormat;
import dev.pratique.offline.suite.SuiteResults;
import dev.pratique.offline.suite.SuiteRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Runs the <code>kyverno-test.yaml</code> suites of the policies. */
@Mojo(name = "test", defaultPhase = LifecyclePhase.TEST, requiresProject = false, threadSafe = true)
public final class TestMojo extends PolicyMojo {
  /** The folders to search for suites, or their files; by default, the folders of the policies. */
  @Parameter(property = "pratique.suites")
  private List<String> suites = new ArrayList<>();

  /** Runs only some tests, as in <code>policy=require-*, resource=web</code>. */
  @Parameter(property = "pratique.selector")
  private @Nullable String selector;

  /** Fails the build if a whole run covers less than this percentage of the rules' cases. */
  @Parameter(property = "pratique.minimumCoverage", defaultValue = "0")
  private double minimumCoverage;

  /** Skips the suites along with all other tests. */
  @Parameter(property = "skipTests", defaultValue = "false")
  private boolean skipTests;

  @Override
  void run() throws IOException, MojoFailureException {
    if (skipTests) {
      getLog().info("Tests are skipped.");
      return;
    }
    List<Path> paths = suites.isEmpty() ? policyPaths() : suites.stream().map(this::path).toList();
    SuiteResults results =
        SuiteRunner.in(paths.toArray(Path[]::new))
            .withLimits(limits())
            .withEngine(this::configure)
            .withSelector(requireNonNullElse(selector, ""))
            .withMinimumCoverage(minimumCoverage)
            .run();
    Files.writeString(
        reportFile("TEST-", ".xml"), SuiteReportFormat.JUNIT.format(results.results()));
    results.warnings().forEach(this::report);
    if (!results.failures().isEmpty()) {
      log(SuiteReportFormat.TABLE.format(results.failures()), getLog()::error);
      throw new MojoFailureException(results.toString());
    }
    getLog().info(results.toString());
  }
}
