package dev.pratique.report;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Policy;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The fields of one result in a report. */
final class Entries {
  private static final Set<String> SEVERITIES = Set.of("critical", "high", "medium", "low", "info");

  private Entries() {}

  static ObjectNode of(RuleResult result, Status status, Instant time) {
    Policy policy = result.policy();
    ObjectNode entry = JsonNodeFactory.instance.objectNode();
    entry.put("source", policy.reportSource()).put("policy", policy.qualifiedName());
    putUnlessEmpty(entry, "rule", result.reportedRule());
    putUnlessEmpty(entry, "category", annotation(policy, "policies.kyverno.io/category"));
    String severity = annotation(policy, "policies.kyverno.io/severity");
    if (SEVERITIES.contains(severity)) {
      entry.put("severity", severity);
    }
    entry.putObject("timestamp").put("seconds", time.getEpochSecond()).put("nanos", 0);
    entry.put("result", word(status)).put("scored", isScored(policy));
    putUnlessEmpty(entry, "message", result.message());
    ObjectNode properties = entry.putObject("properties");
    for (Map.Entry<String, String> property : result.properties().entrySet()) {
      properties.put(property.getKey(), property.getValue());
    }
    putUnlessEmpty(properties, "exceptions", String.join(",", result.exceptions()));
    properties.put(
        "process", policy.appliesInBackground() ? "background scan" : "admission review");
    return entry;
  }

  static String word(Status status) {
    return status.name().toLowerCase(Locale.ROOT);
  }

  static boolean isScored(Policy policy) {
    return !annotation(policy, "policies.kyverno.io/scored").equals("false");
  }

  static void putUnlessEmpty(ObjectNode owner, String field, String value) {
    if (!value.isEmpty()) {
      owner.put(field, value);
    }
  }

  private static String annotation(Policy policy, String name) {
    return policy.annotations().getOrDefault(name, "");
  }
}
