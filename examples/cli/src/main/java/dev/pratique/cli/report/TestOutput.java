package dev.pratique.cli.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifests;
import dev.pratique.testkit.TestResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The results of suites, in each of the formats of {@code kyverno test} and with its column names.
 */
public final class TestOutput {
  /** A value of {@code --output-format}. */
  public enum Style {
    TABLE,
    MARKDOWN,
    JSON,
    YAML,
    JUNIT;

    public boolean isForMachines() {
      return this != TABLE && this != MARKDOWN;
    }
  }

  private static final List<String> COLUMNS =
      List.of("ID", "POLICY", "RULE", "RESOURCE", "RESULT", "REASON", "MESSAGE");

  private final List<TestResult> results;
  private final boolean showsMessages;

  public TestOutput(List<TestResult> results, boolean showsMessages) {
    this.results = results;
    this.showsMessages = showsMessages;
  }

  public String as(Style style) {
    return switch (style) {
      case TABLE -> tables() + accounts();
      case MARKDOWN -> markdown();
      case JSON -> JsonOutput.sorted(tree(), true) + "\n";
      case YAML -> Manifests.toYaml(tree());
      case JUNIT -> junit();
    };
  }

  private String tables() {
    StringBuilder text = new StringBuilder();
    int id = 0;
    for (Map.Entry<String, List<TestResult>> file : byFile().entrySet()) {
      List<List<String>> rows = new ArrayList<>(List.of(shown(COLUMNS)));
      for (TestResult result : file.getValue()) {
        rows.add(shown(cells(++id, result)));
      }
      text.append(text.isEmpty() ? "" : "\n").append(Printable.line(file.getKey())).append('\n');
      align(rows, text);
    }
    return text.toString();
  }

  private static void align(List<List<String>> rows, StringBuilder text) {
    int[] widths =
        IntStream.range(0, rows.get(0).size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        line.append("  ")
            .append(row.get(column))
            .append(" ".repeat(widths[column] - row.get(column).length()));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
  }

  private String accounts() {
    return results.stream()
        .filter(result -> result.outcome() != TestResult.Outcome.PASSED)
        .map(
            result ->
                "\n"
                    + word(result).toUpperCase(Locale.ROOT)
                    + " "
                    + Printable.lines(result.toString())
                    + "\n")
        .collect(Collectors.joining());
  }

  private String markdown() {
    StringBuilder text =
        new StringBuilder(markdownRow(COLUMNS))
            .append("|")
            .append("----|".repeat(shown(COLUMNS).size()))
            .append('\n');
    for (int i = 0; i < results.size(); i++) {
      text.append(markdownRow(cells(i + 1, results.get(i))));
    }
    return text.toString();
  }

  private String markdownRow(List<String> cells) {
    return shown(cells).stream()
        .map(cell -> cell.replaceAll("[\\\\|<\\[`*_]", "\\\\$0"))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  private ArrayNode tree() {
    ArrayNode rows = JsonNodeFactory.instance.arrayNode();
    for (TestResult result : results) {
      ObjectNode row = rows.addObject();
      row.put("ID", rows.size())
          .put("POLICY", result.policy())
          .put("RULE", result.rule())
          .put("RESOURCE", result.resource())
          .put("RESULT", word(result))
          .put("REASON", result.reason())
          .put("POSITION", result.position().toString());
      if (showsMessages) {
        row.put("Message", result.message());
      }
      if (result.outcome() != TestResult.Outcome.PASSED) {
        row.put("DETAILS", result.toString());
      }
    }
    return rows;
  }

  private String junit() {
    StringBuilder xml =
        new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites")
            .append(JunitFormat.attribute("tests", results.size()))
            .append(JunitFormat.attribute("failures", count(results, TestResult.Outcome.FAILED)))
            .append(">\n");
    byFile()
        .forEach(
            (file, own) -> {
              xml.append(
                  JunitFormat.suite(
                      file,
                      own.size(),
                      count(own, TestResult.Outcome.FAILED),
                      0,
                      count(own, TestResult.Outcome.WARNED)));
              own.forEach(
                  result ->
                      xml.append(
                          JunitFormat.testCase(file, result.name(), file, junitBody(result))));
              xml.append("  </testsuite>\n");
            });
    return xml.append("</testsuites>\n").toString();
  }

  private static String junitBody(TestResult result) {
    String message = JunitFormat.attribute("message", result.reason());
    return switch (result.outcome()) {
      case PASSED -> "";
      case WARNED -> "<skipped" + message + "/>";
      case FAILED ->
          "<failure" + message + ">" + JunitFormat.escape(result.toString()) + "</failure>";
    };
  }

  private Map<String, List<TestResult>> byFile() {
    return results.stream()
        .collect(
            Collectors.groupingBy(
                result -> result.position().file(), LinkedHashMap::new, Collectors.toList()));
  }

  private List<String> shown(List<String> cells) {
    return cells.stream()
        .limit(showsMessages ? cells.size() : cells.size() - 1)
        .map(Printable::line)
        .toList();
  }

  private static List<String> cells(int id, TestResult result) {
    String resource = result.policy().isEmpty() ? result.name() : result.resource();
    return List.of(
        Integer.toString(id),
        result.policy(),
        result.rule(),
        resource,
        word(result),
        result.reason(),
        result.message());
  }

  private static long count(List<TestResult> results, TestResult.Outcome outcome) {
    return results.stream().filter(result -> result.outcome() == outcome).count();
  }

  private static String word(TestResult result) {
    return switch (result.outcome()) {
      case PASSED -> "Pass";
      case WARNED -> "Warn";
      case FAILED -> "Fail";
    };
  }
}
