package dev.pratique.cli.command;

import dev.pratique.PolicyEngine;
import dev.pratique.cli.input.Checkouts;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.report.DiagnosticText;
import dev.pratique.offline.report.Printable;
import dev.pratique.offline.report.SuiteReportFormat;
import dev.pratique.offline.suite.ExpectationResult;
import dev.pratique.offline.suite.SuiteResults;
import dev.pratique.offline.suite.SuiteRunner;
import dev.pratique.spi.HostResolver;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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
  private SuiteReportFormat format = SuiteReportFormat.TABLE;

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

  @Mixin private ImageOptions images = new ImageOptions();

  @Option(names = "--resolve-hosts", description = "Lets is_external_url look up host names.")
  private boolean resolveHosts;

  @Mixin private GitOptions git = new GitOptions();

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

  @Mixin private LimitOptions limits = new LimitOptions();

  private final Terminal terminal;

  TestCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    SuiteResults report;
    try (Checkouts checkouts = new Checkouts(git.remote())) {
      report = suites(paths.stream().map(checkouts::locate).toArray(Path[]::new)).run();
    }
    List<ExpectationResult> listed =
        report.results().stream()
            .filter(result -> !failOnly || result.outcome() != ExpectationResult.Outcome.PASSED)
            .toList();
    report.warnings().forEach(warning -> terminal.err().println(DiagnosticText.of(warning)));
    terminal.text().print(detailed ? format.formatWithMessages(listed) : format.format(listed));
    // A document for a machine has standard output to itself.
    boolean isForPeople = format == SuiteReportFormat.TABLE || format == SuiteReportFormat.MARKDOWN;
    PrintWriter summary = isForPeople ? terminal.text() : terminal.err();
    terminal.text().flush();
    if (showsCoverage) {
      summary.println("\n" + Printable.lines(report.coverage().toString()));
    }
    long warnings =
        listed.stream()
            .filter(result -> result.outcome() == ExpectationResult.Outcome.WARNED)
            .count();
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
    return report.failures().isEmpty() ? ExitCodes.OK : ExitCodes.FAILED;
  }

  private SuiteRunner suites(Path[] locations) {
    SuiteRunner suites =
        SuiteRunner.in(locations)
            .withFileName(fileName)
            .withLimits(limits.limits())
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
    images.configure(engine);
  }
}
