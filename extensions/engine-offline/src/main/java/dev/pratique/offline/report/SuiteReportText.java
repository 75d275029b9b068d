package dev.pratique.offline.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifests;
import dev.pratique.offline.suite.ExpectationResult;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The results of suites, in a format of {@code kyverno test} and with its column names. */
final class SuiteReportText {
  private static final List<String> COLUMNS =
      List.of("ID", "POLICY", "RULE", "RESOURCE", "RESULT", "REASON", "MESSAGE");

  private final List<ExpectationResult> results;
  private final boolean showsMessages;

  SuiteReportText(List<ExpectationResult> results, boolean showsMessages) {
    this.results = results;
    this.showsMessages = showsMessages;
  }

  String as(SuiteReportFormat format) {
    return switch (format) {
      case TABLE -> tables() + accounts();
      case MARKDOWN -> markdown();
      case JSON -> SortedJson.indented(tree()) + "\n";
      case YAML -> Manifests.toYaml(tree());
      case JUNIT -> junit();
    };
  }

  private String tables() {
    StringBuilder text = new StringBuilder();
    int id = 0;
    for (Map.Entry<String, List<ExpectationResult>> file : byFile().entrySet()) {
      List<List<String>> rows = new ArrayList<>(List.of(shown(COLUMNS)));
      for (ExpectationResult result : file.getValue()) {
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
        .filter(result -> result.outcome() != ExpectationResult.Outcome.PASSED)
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
    for (ExpectationResult result : results) {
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
      if (result.outcome() != ExpectationResult.Outcome.PASSED) {
        row.put("DETAILS", result.toString());
      }
    }
    return rows;
  }

  private String junit() {
    StringWriter text = new StringWriter();
    JunitXml xml = new JunitXml(text);
    xml.begin(
        Map.of(
            "tests", results.size(), "failures", count(results, ExpectationResult.Outcome.FAILED)));
    byFile()
        .forEach(
            (file, own) -> xml.suite(file, own.stream().map(SuiteReportText::junitCase).toList()));
    xml.end();
    return text.toString();
  }

  private static JunitXml.Case junitCase(ExpectationResult result) {
    JunitXml.Ending ending =
        switch (result.outcome()) {
          case PASSED -> JunitXml.Ending.PASSED;
          case WARNED -> JunitXml.Ending.SKIPPED;
          case FAILED -> JunitXml.Ending.FAILURE;
        };
    return new JunitXml.Case(
        result.name(), result.position().file(), ending, result.reason(), result.toString());
  }

  private Map<String, List<ExpectationResult>> byFile() {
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

  private static List<String> cells(int id, ExpectationResult result) {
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

  private static long count(List<ExpectationResult> results, ExpectationResult.Outcome outcome) {
    return results.stream().filter(result -> result.outcome() == outcome).count();
  }

  private static String word(ExpectationResult result) {
    return switch (result.outcome()) {
      case PASSED -> "Pass";
      case WARNED -> "Warn";
      case FAILED -> "Fail";
    };
  }
}
