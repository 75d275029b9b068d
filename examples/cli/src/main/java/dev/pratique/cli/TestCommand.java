package dev.pratique.cli;

import dev.pratique.PolicyEngine;
import dev.pratique.cli.report.Printable;
import dev.pratique.cli.report.TestOutput;
import dev.pratique.spi.HostResolver;
import dev.pratique.testkit.PolicySuites;
import dev.pratique.testkit.SuiteReport;
import dev.pratique.testkit.TestResult;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Runs kyverno-test.yaml suites, and really compares every expectation.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class TestCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Folders to search for suites, or their files.")
  private List<String> paths = new ArrayList<>();

  @Option(
      names = {"-f", "--file-name"},
      paramLabel = "NAME",
      description = "The name of the suites' files (default: kyverno-test.yaml).")
  private String fileName = "kyverno-test.yaml";

  @Option(
      names = {"-t", "--test-case-selector"},
      paramLabel = "SELECTOR",
      description = "Runs some tests: \"policy=require-*, rule=NAME, resource=NAME\".")
  private String selector = "";

  @Option(
      names = {"-o", "--output-format"},
      paramLabel = "FORMAT",
      description = "table (the default), json, yaml, markdown or junit.")
  private TestOutput.Style style = TestOutput.Style.TABLE;

  @Option(names = "--fail-only", description = "Lists only the tests that did not pass.")
  private boolean failOnly;

  @Option(names = "--detailed-results", description = "Also shows the message of each rule.")
  private boolean detailed;

  @Option(
      names = "--lenient",
      description = "Only warns of an unmatched resource, an unknown name or an invalid policy.")
  private boolean lenient;

  @Option(names = "--coverage", description = "Shows which rules passed, failed and never ran.")
  private boolean showsCoverage;

  @Option(
      names = "--min-coverage",
      paramLabel = "PERCENT",
      description = "Fails if the coverage is lower.")
  private double minimumCoverage;

  @Option(
      names = "--registry",
      description = "Lets policies reach image registries, with Docker's credentials.")
  private boolean registry;

  @Option(
      names = "--trusted-root",
      paramLabel = "FILE",
      description = "Sigstore's trusted_root.json, for keyless signatures.")
  private @Nullable String trustedRoot;

  @Option(names = "--resolve-hosts", description = "Lets is_external_url look up host names.")
  private boolean resolveHosts;

  @Option(
      names = {"-b", "--git-branch"},
      hidden = true)
  private String gitBranch = "";

  // There is never any colour, and tests are always required.
  @SuppressWarnings("UnusedVariable")
  @Option(
      names = {"--remove-color", "--require-tests"},
      hidden = true)
  private boolean needless;

  @SuppressWarnings("UnusedVariable")
  @Option(
      names = {"-v", "--v", "--kubeconfig"},
      hidden = true)
  private List<String> needlessSettings = new ArrayList<>();

  private final Terminal terminal;

  TestCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (!gitBranch.isEmpty()) {
      throw new CommandException("--git-branch is not supported; clone the repository first");
    }
    SuiteReport report = suites().run();
    List<TestResult> listed =
        report.results().stream()
            .filter(result -> !failOnly || result.outcome() != TestResult.Outcome.PASSED)
            .toList();
    terminal.text().print(new TestOutput(listed, detailed).as(style));
    // A document for a machine has standard output to itself.
    PrintWriter summary = style.isForMachines() ? terminal.err() : terminal.text();
    terminal.text().flush();
    if (showsCoverage) {
      summary.println("\n" + Printable.lines(report.coverage().toString()));
    }
    long warnings =
        listed.stream().filter(result -> result.outcome() == TestResult.Outcome.WARNED).count();
    if (warnings > 0) {
      summary.println(
          "\nWarning: " + warnings + " of the tests compared nothing, and fail without --lenient");
    }
    summary.println(
        "\n"
            + (failOnly
                ? "Test Summary: "
                    + report.failures().size()
                    + " out of "
                    + report.results().size()
                    + " tests failed"
                : report));
    return report.failures().isEmpty() ? Main.OK : Main.FAILED;
  }

  private PolicySuites suites() {
    PolicySuites suites =
        PolicySuites.in(paths.stream().map(Inputs::path).toArray(Path[]::new))
            .withFileName(fileName)
            .withEngine(this::configure);
    try {
      suites = suites.withSelector(selector);
    } catch (IllegalArgumentException e) {
      throw new CommandException("--test-case-selector: " + e.getMessage());
    }
    try {
      suites = suites.withMinimumCoverage(minimumCoverage);
    } catch (IllegalArgumentException e) {
      throw new CommandException("--min-coverage: " + e.getMessage());
    }
    return lenient ? suites.withLeniency() : suites;
  }

  private void configure(PolicyEngine.Builder engine) {
    if (resolveHosts) {
      engine.hostResolver(HostResolver.system());
    }
    if (registry || trustedRoot != null) {
      EngineOptions.Images.configure(engine, registry, trustedRoot);
    }
  }
}
