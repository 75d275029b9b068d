package dev.pratique.cli.report;

import dev.pratique.Diagnostic;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.report.Reports;
import java.util.List;

/** A row for every result. The resource comes last, since its width is not known in advance. */
public final class TableFormat implements Format {
  private static final String RESULT = "RESULT";

  private final Reports reports;
  private final boolean showsMessages;
  private int policyWidth = "POLICY".length();
  private int ruleWidth = "RULE".length();

  public TableFormat(Reports reports, PolicySet policies, boolean showsMessages) {
    this.reports = reports;
    this.showsMessages = showsMessages;
    for (Policy policy : policies.policies()) {
      policyWidth = Math.max(policyWidth, policy.qualifiedName().length());
      for (Rule rule : policy.rules()) {
        ruleWidth = Math.max(ruleWidth, rule.name().length());
      }
    }
  }

  @Override
  public String header() {
    return row(RESULT, "POLICY", "RULE", "RESOURCE", "MESSAGE");
  }

  @Override
  public String render(Checked checked) {
    StringBuilder rows = new StringBuilder();
    for (RuleResult result : checked.results()) {
      rows.append(
          row(
              Summary.word(reports.status(result)),
              result.policy().qualifiedName(),
              result.rule().name(),
              checked.title(),
              result.message()));
    }
    return rows.toString();
  }

  @Override
  public String footer(Summary summary, List<Diagnostic> errors) {
    return "\n" + summary + "\n";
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
