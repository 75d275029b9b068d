package dev.pratique.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Diagnostic;
import dev.pratique.Manifests;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.report.Reports;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One cluster-wide report on all resources, as JSON or YAML, with its summary at the end. */
public final class PolicyReportFormat implements Format {
  /** The text of a result, up to its resource. */
  private record Written(
      Status status,
      String message,
      Map<String, String> properties,
      List<String> exceptions,
      String text) {
    boolean fits(RuleResult result, Status reported) {
      return status == reported
          && message.equals(result.message())
          && properties.equals(result.properties())
          && exceptions.equals(result.exceptions());
    }
  }

  private final Reports reports;
  private final boolean isJson;
  private final Instant time;
  // A rule says the same of nearly every resource that passes it.
  private final Map<Rule, Written> lastByRule = new ConcurrentHashMap<>();

  public PolicyReportFormat(Reports reports, boolean isJson, Instant time) {
    this.reports = reports;
    this.isJson = isJson;
    this.time = time;
  }

  @Override
  public String header() {
    ObjectNode head =
        JsonNodeFactory.instance
            .objectNode()
            .put("apiVersion", reports.apiVersion())
            .put("kind", reports.kind(""));
    head.putObject("metadata").put("name", "merged");
    return isJson ? unclosed(head) + ",\"results\":[" : Manifests.toYaml(head);
  }

  @Override
  public String beforeFirst() {
    return isJson ? "\n" : "results:\n";
  }

  @Override
  public String separator() {
    return isJson ? ",\n" : "";
  }

  @Override
  public String render(Checked checked) {
    JsonNode resources =
        JsonNodeFactory.instance.arrayNode().add(Reports.reference(checked.request()));
    String ending =
        isJson
            ? ",\"resources\":" + JsonOutput.compact(resources) + "}"
            : Manifests.toYaml(named("resources", resources)).indent(2);
    List<RuleResult> results = checked.results();
    StringBuilder text = new StringBuilder(512 * results.size());
    for (RuleResult result : results) {
      text.append(text.length() == 0 ? "" : separator()).append(beginning(result)).append(ending);
    }
    return text.toString();
  }

  private String beginning(RuleResult result) {
    Status status = reports.status(result);
    Written last = lastByRule.get(result.rule());
    if (last != null && last.fits(result, status)) {
      return last.text;
    }
    ObjectNode entry = reports.entry(result, time);
    // Kyverno's command line goes by the namespace that a policy states, even a cluster-wide one.
    String stated = result.policy().manifest().tree().at("/metadata/namespace").asText("");
    if (!stated.isEmpty()
        && result
            .policy()
            .manifest()
            .tree()
            .path("apiVersion")
            .asText()
            .startsWith("policies.kyverno.io/")) {
      entry.put("policy", stated + "/" + result.policy().name());
    }
    String text =
        isJson
            ? unclosed(entry)
            : Manifests.toYaml(JsonNodeFactory.instance.arrayNode().add(entry));
    if (last == null || status == Status.PASS || status == last.status) {
      lastByRule.put(
          result.rule(),
          new Written(status, result.message(), result.properties(), result.exceptions(), text));
    }
    return text;
  }

  @Override
  public String footer(Summary summary, List<Diagnostic> errors) {
    return isJson
        ? "\n],\"summary\":" + JsonOutput.compact(summary.toJson()) + "}\n"
        : Manifests.toYaml(named("summary", summary.toJson()));
  }

  private static JsonNode named(String name, JsonNode value) {
    return JsonNodeFactory.instance.objectNode().set(name, value);
  }

  private static String unclosed(JsonNode object) {
    String json = JsonOutput.compact(object);
    return json.substring(0, json.length() - 1);
  }
}
