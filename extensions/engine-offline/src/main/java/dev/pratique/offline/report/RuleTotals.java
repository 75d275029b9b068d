package dev.pratique.offline.report;

import dev.pratique.Status;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.CheckedResource;
import dev.pratique.offline.check.Finding;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Counts the problems of each rule, for the end of a long list of them. */
final class RuleTotals {
  private final Map<String, Map<Status, Long>> byRule = new TreeMap<>();

  void add(CheckedResource resource) {
    for (Finding finding : resource.findings()) {
      if (finding.isProblem()) {
        byRule
            .computeIfAbsent(
                Descriptions.name(finding.result().rule().origin()),
                rule -> new EnumMap<>(Status.class))
            .merge(finding.status(), 1L, Long::sum);
      }
    }
  }

  /** Returns a table, and Kyverno's line of totals. */
  String with(CheckSummary summary) {
    if (byRule.isEmpty()) {
      return "\n" + summary + "\n";
    }
    String row = "%5s  %5s  %5s  %s\n";
    StringBuilder table =
        new StringBuilder(String.format(Locale.ROOT, row, "FAIL", "WARN", "ERROR", "POLICY/RULE"));
    byRule.forEach(
        (rule, counts) ->
            table.append(
                String.format(
                    Locale.ROOT,
                    row,
                    counts.getOrDefault(Status.FAIL, 0L),
                    counts.getOrDefault(Status.WARN, 0L),
                    counts.getOrDefault(Status.ERROR, 0L),
                    Printable.line(rule))));
    return "\n" + table + "\n" + summary + "\n";
  }
}
