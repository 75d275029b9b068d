package dev.pratique.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.pratique.Status;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import dev.pratique.offline.check.Baseline;
import dev.pratique.offline.check.CheckOutput;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.ResourceCheck;
import dev.pratique.offline.check.Severity;
import dev.pratique.offline.report.GeneratedExceptions;
import dev.pratique.offline.report.JunitReport;
import dev.pratique.offline.report.MergedPolicyReport;
import dev.pratique.offline.report.SarifReport;
import dev.pratique.offline.report.TableReport;
import dev.pratique.offline.report.TextReport;
import dev.pratique.report.Reports;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how results are printed, and what they do to the exit code. */
final class ReportOptions {
  enum Syntax {
    YAML,
    JSON,
    SARIF,
    JUNIT
  }

  enum Api {
    OPENREPORTS,
    WGPOLICYK8S
  }

  @Option(
      names = {"-p", "--policy-report"},
      description = "Prints a policy report.")
  private boolean policyReport;

  @Option(
      names = "--output-format",
      paramLabel = "FORMAT",
      description = "Prints the report as yaml (default), json, sarif or junit.")
  private @Nullable Syntax syntax;

  @Option(
      names = "--report-api",
      paramLabel = "API",
      description = "The API of a policy report: openreports (default) or wgpolicyk8s.")
  private Api api = Api.OPENREPORTS;

  @Option(
      names = {"-t", "--table"},
      description = "Prints every result in a table.")
  private boolean table;

  @Option(
      names = "--detailed-results",
      description = "Also prints what passed or was skipped, and messages in a table.")
  private boolean detailed;

  @Option(names = "--show-resources", description = "Also prints mutated and generated resources.")
  private boolean showsResources;

  @Option(
      names = "--fail-severity",
      paramLabel = "SEVERITY",
      description = "Counts failures below info, low, medium, high or critical as warnings.")
  private @Nullable Severity threshold;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "Skips the violations that this file lists, and removes mended ones from it.")
  private @Nullable String baseline;

  @Option(
      names = "--write-baseline",
      paramLabel = "FILE",
      description = "Records all of today's violations in this file.")
  private @Nullable String newBaseline;

  @Option(
      names = "--generate-exceptions",
      description = "Prints a PolicyException for each failure, in place of the results.")
  private boolean generatesExceptions;

  @Option(
      names = "--generated-exception-ttl",
      paramLabel = "DURATION",
      description = "How long a cluster keeps those exceptions (default: 720h); 0 is for ever.")
  private String exceptionLifetime = "720h";

  @Option(names = "--audit-warn", description = "Counts the failures of Audit rules as warnings.")
  private boolean auditWarn;

  @Option(
      names = "--warn-exit-code",
      paramLabel = "CODE",
      description = "The exit code if there are warnings but no failures.")
  private int warnExitCode;

  @Option(names = "--warn-no-pass", description = "Also exits with that code if nothing passed.")
  private boolean warnNoPass;

  List<String> paths() {
    return Stream.of(baseline, newBaseline).flatMap(Stream::ofNullable).toList();
  }

  boolean isForMachines() {
    return policyReport || syntax != null || generatesExceptions;
  }

  /** Says which results fail the run. */
  void configure(ResourceCheck check) {
    // Policy reports are made of whole clusters, where a second evaluation of each resource would
    // show.
    if (!isForMachines() || syntax == Syntax.SARIF || syntax == Syntax.JUNIT) {
      check.warnOfDefaults();
    }
    if (auditWarn) {
      check.auditAsWarning();
    }
    if (threshold != null) {
      check.failAt(threshold);
    }
    if (newBaseline != null) {
      check.baseline(Baseline.recordedIn(Inputs.path(newBaseline)));
    } else if (baseline != null) {
      check.baseline(Baseline.read(Inputs.path(baseline)));
    }
  }

  CheckOutput writer(OutputStream out) {
    if (generatesExceptions) {
      if (policyReport || syntax != null) {
        throw new CommandException("--generate-exceptions and a report both need standard output");
      }
      return GeneratedExceptions.to(
          out, Durations.parse("--generated-exception-ttl", exceptionLifetime));
    }
    if (!isForMachines()) {
      return table ? table(out) : text(out);
    }
    Reports reports = api == Api.OPENREPORTS ? Reports.openReports() : Reports.policyReports();
    return switch (requireNonNullElse(syntax, Syntax.YAML)) {
      case YAML -> MergedPolicyReport.yaml(out, reports, Instant.now());
      case JSON -> MergedPolicyReport.json(out, reports, Instant.now());
      case SARIF -> SarifReport.to(out, Path.of(""));
      case JUNIT -> JunitReport.to(out);
    };
  }

  private CheckOutput table(OutputStream out) {
    return detailed ? TableReport.to(out).showMessages() : TableReport.to(out);
  }

  private CheckOutput text(OutputStream out) {
    TextReport text = detailed ? TextReport.to(out).showAllResults() : TextReport.to(out);
    return showsResources ? text.showResources() : text;
  }

  int exitCode(CheckSummary summary) {
    if (!summary.isSuccess()) {
      return ExitCodes.FAILED;
    }
    return summary.count(Status.WARN) > 0 || (warnNoPass && summary.count(Status.PASS) == 0)
        ? warnExitCode
        : ExitCodes.OK;
  }
}
