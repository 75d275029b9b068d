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
    entry.put("source", source(policy)).put("policy", policy.qualifiedName());
    putUnlessEmpty(entry, "rule", ruleName(result));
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

  // The rule of a CEL kind has no name, and Kyverno's reports use the field for other things.
  private static String ruleName(RuleResult result) {
    String kind = result.policy().kind().replace("Namespaced", "");
    boolean isExcepted = !result.exceptions().isEmpty();
    boolean isError = result.status() == Status.ERROR;
    String policy = result.policy().name();
    return switch (kind) {
      case "ValidatingPolicy", "MutatingPolicy" ->
          isExcepted ? "exception" : isError ? "evaluation" : "";
      case "ImageValidatingPolicy" -> isExcepted ? "exception" : isError ? "evaluation" : policy;
      case "GeneratingPolicy",
          "DeletingPolicy",
          "ValidatingAdmissionPolicy",
          "MutatingAdmissionPolicy" ->
          isExcepted ? "exception" : policy;
      default -> result.rule().name();
    };
  }

  private static String annotation(Policy policy, String name) {
    return policy.manifest().tree().path("metadata").path("annotations").path(name).asText();
  }

  // Dashboards such as Policy Reporter group by these names.
  private static String source(Policy policy) {
    String kind = policy.kind().replace("Namespaced", "");
    return switch (kind) {
      case "ValidatingAdmissionPolicy", "MutatingAdmissionPolicy" -> kind;
      case "ValidatingPolicy", "ImageValidatingPolicy", "MutatingPolicy", "GeneratingPolicy" ->
          "Kyverno" + kind;
      default -> "kyverno";
    };
  }
}
