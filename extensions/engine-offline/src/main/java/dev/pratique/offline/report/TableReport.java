package dev.pratique.offline.report;

import dev.pratique.Incubating;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.offline.check.CheckOutput;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.CheckedResource;
import dev.pratique.offline.check.Finding;
import dev.pratique.offline.internal.text.Descriptions;
import java.io.OutputStream;

/**
 * A row for every result. The resource comes last, since its width is not known in advance. One
 * instance serves one run.
 */
@Incubating
public final class TableReport implements CheckOutput {
  private static final String RESULT = "RESULT";

  private final ReportStream out;
  private boolean showsMessages;
  private int policyWidth = "POLICY".length();
  private int ruleWidth = "RULE".length();

  private TableReport(OutputStream out) {
    this.out = new ReportStream(out);
  }

  /** Returns a report that is written to a stream, which is flushed and not closed. */
  public static TableReport to(OutputStream out) {
    return new TableReport(out);
  }

  /** Adds a column of messages, and returns this report. */
  public TableReport showMessages() {
    showsMessages = true;
    return this;
  }

  @Override
  public void begin(PolicySet policies) {
    for (Policy policy : policies.policies()) {
      policyWidth = Math.max(policyWidth, policy.qualifiedName().length());
      for (Rule rule : policy.rules()) {
        ruleWidth = Math.max(ruleWidth, rule.name().length());
      }
    }
    out.write(row(RESULT, "POLICY", "RULE", "RESOURCE", "MESSAGE"));
  }

  @Override
  public Runnable prepare(CheckedResource resource) {
    StringBuilder rows = new StringBuilder();
    for (Finding finding : resource.findings()) {
      RuleResult result = finding.result();
      rows.append(
          row(
              Descriptions.word(finding.status()),
              result.policy().qualifiedName(),
              result.rule().name(),
              resource.title(),
              result.message()));
    }
    return out.later(rows.toString());
  }

  @Override
  public void end(CheckSummary summary) {
    out.end("\n" + summary + "\n");
  }

  private String row(String status, String policy, String rule, String resource, String message) {
    String cells =
        cell(status, RESULT.length())
            + cell(policy, policyWidth)
            + cell(rule, ruleWidth)
            + resource;
    return Printable.line(showsMessages ? cells + "  " + message : cells) + "\n";
  }

  private static String cell(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()) + 2);
  }
}
