package dev.pratique.benchmarks;

import dev.pratique.Compilation;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.offline.check.CheckOutput;
import dev.pratique.offline.check.ResourceCheck;
import dev.pratique.offline.report.JunitReport;
import dev.pratique.offline.report.MergedPolicyReport;
import dev.pratique.offline.report.SarifReport;
import dev.pratique.offline.report.TableReport;
import dev.pratique.offline.report.TextReport;
import dev.pratique.offline.scenario.Scenario;
import dev.pratique.report.Reports;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Supplier;

/** Writing each format of report. The size counts Pods, each of which fails. */
public enum ReportJob {
  TEXT,
  TABLE,
  POLICY_REPORT_JSON,
  OPEN_REPORT_YAML,
  SARIF,
  JUNIT;

  Supplier<Object> ofSize(int size) {
    Compilation policies =
        PolicyEngine.create()
            .compile(
                Manifests.text(
                    GrownInputs.clusterPolicy("p", "validate: {podSecurity: {level: baseline}}")));
    Manifests pods = Manifests.trees(GrownInputs.pods(size));
    Scenario scenario = Scenario.builder().build();
    return () ->
        ResourceCheck.of(policies, scenario).output(to(OutputStream.nullOutputStream())).run(pods);
  }

  private CheckOutput to(OutputStream out) {
    return switch (this) {
      case TEXT -> TextReport.to(out);
      case TABLE -> TableReport.to(out);
      case POLICY_REPORT_JSON ->
          MergedPolicyReport.json(out, Reports.policyReports(), Instant.EPOCH);
      case OPEN_REPORT_YAML -> MergedPolicyReport.yaml(out, Reports.openReports(), Instant.EPOCH);
      case SARIF -> SarifReport.to(out, Path.of(""));
      case JUNIT -> JunitReport.to(out);
    };
  }
}
