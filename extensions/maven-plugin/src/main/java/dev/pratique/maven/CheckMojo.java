package dev.pratique.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Enums;
import dev.pratique.Status;
import dev.pratique.offline.check.Baseline;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.ResourceCheck;
import dev.pratique.offline.check.Severity;
import dev.pratique.offline.report.JunitReport;
import dev.pratique.offline.report.SarifReport;
import dev.pratique.offline.report.TextReport;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Fails the build if a manifest, a Helm chart or a kustomization breaks a policy. */
@Mojo(
    name = "check",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresProject = false,
    threadSafe = true)
public final class CheckMojo extends ResourcesMojo {
  /**
   * The lowest severity that fails the build: info, low, medium, high or critical. The failures of
   * lower ones are warnings. A policy that states no severity always fails it.
   */
  @Parameter(property = "pratique.failSeverity")
  private @Nullable String failSeverity;

  /** Counts the failures of rules that only audit as warnings. */
  @Parameter(property = "pratique.auditWarn", defaultValue = "false")
  private boolean auditWarn;

  /** Set it to false to only report. An input that cannot be used still fails the build. */
  @Parameter(property = "pratique.failOnViolation", defaultValue = "true")
  private boolean failOnViolation;

  @Override
  void run() throws IOException, MojoFailureException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    Path sarifFile = reportFile("", ".sarif");
    CheckSummary summary;
    try (OutputStream sarif = new BufferedOutputStream(Files.newOutputStream(sarifFile));
        OutputStream junit = Files.newOutputStream(reportFile("TEST-", ".xml"))) {
      summary =
          check(
              check ->
                  grade(check)
                      .output(TextReport.to(text))
                      .output(SarifReport.to(sarif, path("")))
                      .output(JunitReport.to(junit)));
    }
    boolean fails = !summary.errors().isEmpty() || (failOnViolation && !summary.isSuccess());
    boolean isClean = summary.isSuccess() && summary.count(Status.WARN) == 0;
    log(text.toString(UTF_8), fails ? getLog()::error : isClean ? getLog()::info : getLog()::warn);
    if (!summary.errors().isEmpty()) {
      throw new MojoFailureException(
          "Inputs that cannot be used: " + summary.errors().size() + "; see above");
    }
    if (fails) {
      throw new MojoFailureException(
          "The resources break the policies ("
              + summary
              + "); see above, or "
              + sarifFile
              + ". To tolerate today's violations, run `mvn pratique:baseline`");
    }
  }

  private ResourceCheck grade(ResourceCheck check) {
    if (hasBaseline()) {
      check.baseline(Baseline.read(baselineFile()));
    }
    if (failSeverity != null) {
      check.failAt(
          Enums.getIfPresent(Severity.class, failSeverity.toUpperCase(Locale.ROOT))
              .toJavaUtil()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "<failSeverity> is info, low, medium, high or critical")));
    }
    return auditWarn ? check.auditAsWarning() : check;
  }
}
