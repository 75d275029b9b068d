package dev.pratique.kubernetes.internal.background.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.internal.background.SecretText;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.report.Reports;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** An entry of a report, and the rule that gave it. */
record Finding(Rule rule, ObjectNode entry) {
  static final Reports REPORTS = Reports.policyReports();

  static final String PROCESS = "process";
  private static final String FROM_REQUEST = "admission review";

  /** For the texts of one evaluation, in characters; etcd stores 1.5 MiB of a resource. */
  private static final int TEXT_ROOM = 128 << 10;

  static Finding of(RuleResult result, JsonNode resource, Instant time) {
    Finding finding = verbatim(result, time);
    if (SecretText.isInvolved(result, resource)) {
      if (!result.message().isEmpty()) {
        finding.entry.put("message", SecretText.messageOf(result, resource));
      }
      result
          .properties()
          .keySet()
          .forEach(key -> finding.properties().put(key, SecretText.WITHHELD));
    }
    return finding;
  }

  /** Returns the finding of a result that is known to say nothing of a Secret's data. */
  static Finding verbatim(RuleResult result, Instant time) {
    return new Finding(result.rule(), REPORTS.entry(result, time));
  }

  /** Returns a finding that no scan would repeat, and that therefore stays in the report. */
  static Finding ofRequest(RuleResult result, JsonNode resource, Instant time) {
    Finding finding = of(result, resource, time);
    finding.properties().put(PROCESS, FROM_REQUEST);
    return finding;
  }

  static boolean isOfRequest(JsonNode entry) {
    return entry.path("properties").path(PROCESS).asText().equals(FROM_REQUEST);
  }

  /** Shortens messages, which can quote a resource and make its report too large to store. */
  static List<Finding> fitted(List<Finding> findings) {
    if (findings.stream().mapToLong(it -> it.message().length()).sum() > TEXT_ROOM) {
      findings.forEach(it -> it.shorten(TEXT_ROOM / findings.size()));
    }
    return findings;
  }

  private void shorten(int length) {
    String message = message();
    if (message.codePointCount(0, message.length()) > length) {
      entry.put("message", message.substring(0, message.offsetByCodePoints(0, length)) + "...");
    }
  }

  ObjectNode properties() {
    return Trees.child(entry, "properties");
  }

  String message() {
    return entry.path("message").asText();
  }

  String status() {
    return entry.path("result").asText();
  }

  /**
   * Returns whether a stored entry is of a rule. For one without a name, `rule` says other things.
   */
  static boolean isOf(Rule rule, JsonNode entry) {
    return entry.path("policy").asText().equals(rule.policy().qualifiedName())
        && entry.path("source").asText().equals(rule.policy().reportSource())
        && (rule.name().isEmpty() || entry.path("rule").asText().equals(rule.name()));
  }

  boolean replaces(JsonNode stored) {
    return isOf(rule, stored) && isOfRequest(stored) == isOfRequest(entry);
  }

  static List<JsonNode> entries(List<Finding> findings) {
    return findings.stream().<JsonNode>map(Finding::entry).toList();
  }

  /** Returns a hash of what the entries say, whenever and in whatever order they say it. */
  static String digest(Iterable<JsonNode> entries) {
    List<String> hashes = new ArrayList<>();
    entries.forEach(entry -> hashes.add(digestOf(entry)));
    Collections.sort(hashes);
    return Trees.hash(Trees.of(hashes));
  }

  static String digestOf(JsonNode entry) {
    return Trees.hash(entry.<ObjectNode>deepCopy().without("timestamp"));
  }
}
