package dev.pratique.cli;

import dev.pratique.PolicySet;
import dev.pratique.Status;
import dev.pratique.cli.report.Format;
import dev.pratique.cli.report.JunitFormat;
import dev.pratique.cli.report.PolicyReportFormat;
import dev.pratique.cli.report.SarifFormat;
import dev.pratique.cli.report.Summary;
import dev.pratique.cli.report.TableFormat;
import dev.pratique.cli.report.TextFormat;
import dev.pratique.report.Reports;
import java.time.Instant;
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

  @Option(names = "--audit-warn", description = "Counts the failures of Audit rules as warnings.")
  private boolean auditWarn;

  @Option(
      names = "--warn-exit-code",
      paramLabel = "CODE",
      description = "The exit code if there are warnings but no failures.")
  private int warnExitCode;

  @Option(names = "--warn-no-pass", description = "Also exits with that code if nothing passed.")
  private boolean warnNoPass;

  boolean isForMachines() {
    return policyReport || syntax != null;
  }

  /**
   * Returns whether the format shows every offending field, where Kyverno's messages name the
   * first.
   */
  boolean showsViolations() {
    return syntax == Syntax.SARIF || syntax == Syntax.JUNIT || !(isForMachines() || table);
  }

  Reports reports() {
    Reports reports = api == Api.OPENREPORTS ? Reports.openReports() : Reports.policyReports();
    return auditWarn ? reports.withAuditAsWarning() : reports;
  }

  Format format(Reports reports, PolicySet policies, boolean showsResources) {
    if (!isForMachines()) {
      return table
          ? new TableFormat(reports, policies, detailed)
          : new TextFormat(reports, detailed, showsResources);
    }
    if (syntax == Syntax.SARIF) {
      return new SarifFormat(reports, policies);
    }
    return syntax == Syntax.JUNIT
        ? new JunitFormat(reports)
        : new PolicyReportFormat(reports, syntax == Syntax.JSON, Instant.now());
  }

  int exitCode(Summary summary) {
    if (summary.count(Status.FAIL) > 0 || summary.count(Status.ERROR) > 0) {
      return Main.FAILED;
    }
    return summary.count(Status.WARN) > 0 || (warnNoPass && summary.count(Status.PASS) == 0)
        ? warnExitCode
        : Main.OK;
  }
}
