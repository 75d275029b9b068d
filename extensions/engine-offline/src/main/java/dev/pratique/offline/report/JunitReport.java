package dev.pratique.offline.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.PolicySet;
import dev.pratique.Status;
import dev.pratique.offline.check.CheckOutput;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.CheckedResource;
import dev.pratique.offline.check.Finding;
import dev.pratique.offline.internal.text.Descriptions;
import java.io.BufferedWriter;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.List;
import java.util.Map;

/**
 * JUnit XML, for the test view of a CI server: a suite for each resource, a case for each result.
 * One instance serves one run.
 */
@Incubating
public final class JunitReport implements CheckOutput {
  private final JunitXml xml;

  private JunitReport(OutputStream out) {
    this.xml = new JunitXml(new BufferedWriter(new OutputStreamWriter(out, UTF_8)));
  }

  /** Returns a report that is written to a stream, which is flushed and not closed. */
  public static JunitReport to(OutputStream out) {
    return new JunitReport(out);
  }

  @Override
  public boolean showsViolations() {
    return true;
  }

  @Override
  public void begin(PolicySet policies) {
    xml.begin(Map.of("name", "pratique"));
  }

  @Override
  public Runnable prepare(CheckedResource resource) {
    List<JunitXml.Case> cases =
        resource.findings().stream().map(finding -> caseOf(resource, finding)).toList();
    return cases.isEmpty() ? ReportStream.NOTHING : () -> xml.suite(resource.title(), cases);
  }

  private static JunitXml.Case caseOf(CheckedResource resource, Finding finding) {
    JunitXml.Ending ending =
        switch (finding.status()) {
          case PASS -> JunitXml.Ending.PASSED;
          case SKIP -> JunitXml.Ending.SKIPPED;
          case WARN -> JunitXml.Ending.OUTPUT;
          case FAIL -> JunitXml.Ending.FAILURE;
          case ERROR -> JunitXml.Ending.ERROR;
        };
    String details = finding.isProblem() ? FindingText.details(resource, finding) : "";
    return new JunitXml.Case(
        Descriptions.name(finding.result().rule()),
        resource.manifest().position().file(),
        ending,
        (finding.isInBaseline() ? "in the baseline: " : "") + finding.result().message(),
        (finding.status() == Status.WARN ? "warning: " : "") + details);
  }

  @Override
  public void end(CheckSummary summary) {
    if (!summary.errors().isEmpty()) {
      xml.suite("inputs", summary.errors().stream().map(JunitReport::caseOf).toList());
    }
    xml.end();
  }

  private static JunitXml.Case caseOf(Diagnostic error) {
    return new JunitXml.Case(
        error.position().toString(),
        error.position().file(),
        JunitXml.Ending.ERROR,
        error.message(),
        error.toString());
  }
}
