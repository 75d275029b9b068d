package dev.pratique.cli.report;

import dev.pratique.Diagnostic;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.report.Reports;
import java.util.List;

/**
 * JUnit XML, for the test view of a CI server: a suite for each resource, a case for each result.
 */
public final class JunitFormat implements Format {
  private final Reports reports;

  public JunitFormat(Reports reports) {
    this.reports = reports;
  }

  @Override
  public String header() {
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pratique\">\n";
  }

  @Override
  public String render(Checked checked) {
    if (checked.results().isEmpty()) {
      return "";
    }
    Summary summary = Summary.of(checked, reports);
    StringBuilder xml =
        suite(
            checked.title(),
            summary.total(),
            summary.count(Status.FAIL),
            summary.count(Status.ERROR),
            summary.count(Status.SKIP));
    for (RuleResult result : checked.results()) {
      String message = attribute("message", result.message());
      String body =
          switch (reports.status(result)) {
            case PASS -> "";
            case SKIP -> "<skipped" + message + "/>";
            case WARN ->
                "<system-out>warning: " + escape(checked.details(result)) + "</system-out>";
            case FAIL ->
                "<failure" + message + ">" + escape(checked.details(result)) + "</failure>";
            case ERROR -> "<error" + message + ">" + escape(checked.details(result)) + "</error>";
          };
      xml.append(
          testCase(
              checked.title(),
              Checked.nameOf(result.rule()),
              checked.manifest().position().file(),
              body));
    }
    return xml.append("  </testsuite>\n").toString();
  }

  @Override
  public String footer(Summary summary, List<Diagnostic> errors) {
    if (errors.isEmpty()) {
      return "</testsuites>\n";
    }
    StringBuilder xml = suite("inputs", errors.size(), 0, errors.size(), 0);
    for (Diagnostic error : errors) {
      String body =
          "<error"
              + attribute("message", error.message())
              + ">"
              + escape(error.toString())
              + "</error>";
      xml.append(testCase("inputs", error.position().toString(), error.position().file(), body));
    }
    return xml.append("  </testsuite>\n</testsuites>\n").toString();
  }

  static StringBuilder suite(String name, long tests, long failures, long errors, long skipped) {
    return new StringBuilder("  <testsuite")
        .append(attribute("name", name))
        .append(attribute("tests", tests))
        .append(attribute("failures", failures))
        .append(attribute("errors", errors))
        .append(attribute("skipped", skipped))
        .append(">\n");
  }

  static String testCase(String group, String name, String file, String body) {
    return "    <testcase"
        + attribute("classname", group)
        + attribute("name", name)
        + attribute("file", file)
        + (body.isEmpty() ? "/>\n" : ">" + body + "</testcase>\n");
  }

  static String attribute(String name, Object value) {
    return " "
        + name
        + "=\""
        + escape(value.toString()).replace("\"", "&quot;").replace("\n", "&#10;")
        + "\"";
  }

  static String escape(String text) {
    return Printable.lines(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
