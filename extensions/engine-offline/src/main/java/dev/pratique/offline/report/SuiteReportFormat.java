package dev.pratique.offline.report;

import dev.pratique.Incubating;
import dev.pratique.offline.suite.ExpectationResult;
import java.util.List;

/** The formats of {@code kyverno test}, for the results of suites. More may be added. */
@Incubating
public enum SuiteReportFormat {
  /** A table for each file, then an account of each test that did not pass. */
  TABLE,
  /** One table in Markdown. */
  MARKDOWN,
  /** A list of rows. */
  JSON,
  /** A list of rows. */
  YAML,
  /** JUnit XML: a suite for each file. */
  JUNIT;

  /** Returns the results as text. */
  public String format(List<ExpectationResult> results) {
    return new SuiteReportText(results, false).as(this);
  }

  /** Returns the results as text, each with the message of its rule. */
  public String formatWithMessages(List<ExpectationResult> results) {
    return new SuiteReportText(results, true).as(this);
  }
}
