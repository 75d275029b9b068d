package dev.pratique.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.report.Reports;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** How many results have each status. */
@SuppressWarnings("EnumOrdinal")
public final class Summary {
  private static final List<Status> STATUSES = List.of(Status.values());

  private final long[] counts = new long[STATUSES.size()];

  public static Summary of(Checked checked, Reports reports) {
    Summary summary = new Summary();
    for (RuleResult result : checked.results()) {
      summary.counts[reports.status(result).ordinal()]++;
    }
    return summary;
  }

  static String word(Status status) {
    return status.name().toLowerCase(Locale.ROOT);
  }

  public void add(Summary other) {
    for (int i = 0; i < counts.length; i++) {
      counts[i] += other.counts[i];
    }
  }

  public long count(Status status) {
    return counts[status.ordinal()];
  }

  public long total() {
    return STATUSES.stream().mapToLong(this::count).sum();
  }

  JsonNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    for (Status status : STATUSES) {
      json.put(word(status), count(status));
    }
    return json;
  }

  /** Returns the line that Kyverno ends with. */
  @Override
  public String toString() {
    return STATUSES.stream()
        .map(status -> word(status) + ": " + count(status))
        .collect(Collectors.joining(", "));
  }
}
