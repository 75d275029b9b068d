package dev.pratique.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Diagnostic;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.Violation;
import dev.pratique.report.Reports;
import java.io.File;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * SARIF 2.1.0, for code scanning: what failed, warned or erred, at the line of the offending field.
 */
public final class SarifFormat implements Format {
  private final Reports reports;
  private final PolicySet policies;

  public SarifFormat(Reports reports, PolicySet policies) {
    this.reports = reports;
    this.policies = policies;
  }

  @Override
  public String header() {
    Map<String, JsonNode> rules = new LinkedHashMap<>();
    for (Policy policy : policies.policies()) {
      policy.rules().forEach(rule -> rules.putIfAbsent(idOf(rule), describe(rule)));
    }
    ObjectNode tool = object();
    tool.putObject("driver").put("name", "Pratique").putArray("rules").addAll(rules.values());
    return "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\"version\":\"2.1.0\",\"runs\":[{\"tool\":"
        + JsonOutput.compact(tool)
        + ",\"columnKind\":\"unicodeCodePoints\",\"results\":[\n";
  }

  // A rule and those generated from it for Pod controllers are one rule to their author.
  private static String idOf(Rule rule) {
    return Checked.nameOf(rule.origin());
  }

  private static JsonNode describe(Rule rule) {
    JsonNode annotations = rule.policy().manifest().tree().path("metadata").path("annotations");
    String title = annotations.path("policies.kyverno.io/title").asText(idOf(rule));
    ObjectNode description = object().put("id", idOf(rule));
    description.putObject("shortDescription").put("text", title);
    description
        .putObject("fullDescription")
        .put("text", annotations.path("policies.kyverno.io/description").asText(title));
    return description;
  }

  @Override
  public String separator() {
    return ",\n";
  }

  @Override
  public String render(Checked checked) {
    StringJoiner results = new StringJoiner(separator());
    for (RuleResult result : checked.results()) {
      Status status = reports.status(result);
      if (status == Status.PASS || status == Status.SKIP) {
        continue;
      }
      ObjectNode entry =
          object()
              .put("ruleId", idOf(result.rule()))
              .put("level", status == Status.WARN ? "warning" : "error");
      entry.set("message", message(checked.title() + ": " + result.message()));
      entry.putArray("locations").add(location(checked.positionOf(result)));
      ArrayNode related = entry.putArray("relatedLocations");
      for (Violation violation : result.violations()) {
        ObjectNode location =
            location(checked.manifest().positionOf(violation.path())).put("id", related.size());
        related.add(
            location.<JsonNode>set(
                "message", message(violation.path() + ": " + violation.reason())));
      }
      entry.putObject("properties").put("result", Summary.word(status));
      results.add(JsonOutput.compact(entry));
    }
    return results.toString();
  }

  @Override
  public String footer(Summary summary, List<Diagnostic> errors) {
    ObjectNode invocation = object().put("executionSuccessful", errors.isEmpty());
    ArrayNode notifications = invocation.putArray("toolExecutionNotifications");
    for (Diagnostic error : errors) {
      ObjectNode notification = notifications.addObject().put("level", "error");
      notification.putObject("descriptor").put("id", error.code());
      notification.set("message", message(error.message() + " (help: " + error.help() + ")"));
      notification.putArray("locations").add(location(error.position()));
    }
    return "\n],\"invocations\":[" + JsonOutput.compact(invocation) + "]}]}\n";
  }

  // In a message, square brackets make a link.
  private static JsonNode message(String text) {
    return object().put("text", text.replace("](", "\\]("));
  }

  private static ObjectNode location(Position position) {
    ObjectNode location = object();
    ObjectNode physical = location.putObject("physicalLocation");
    physical.putObject("artifactLocation").put("uri", uri(position.file()));
    if (position.line() > 0) {
      physical
          .putObject("region")
          .put("startLine", position.line())
          .put("startColumn", position.column());
    }
    return location;
  }

  private static String uri(String path) {
    File file = new File(path);
    if (file.isAbsolute()) {
      return file.toURI().toASCIIString();
    }
    String relative = path.replace(File.separatorChar, '/');
    return URLEncoder.encode(relative.startsWith("./") ? relative.substring(2) : relative, UTF_8)
        .replace("+", "%20")
        .replace("%2F", "/");
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
