package dev.pratique.offline.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Rule;
import dev.pratique.Status;
import dev.pratique.Violation;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.offline.check.CheckOutput;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.CheckedResource;
import dev.pratique.offline.check.Finding;
import dev.pratique.offline.internal.file.HelmSources;
import dev.pratique.offline.internal.text.Descriptions;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/**
 * SARIF 2.1.0, for code scanning: what failed, warned or had an error, at the line of the offending
 * field, with a fingerprint that stays when lines move. One instance serves one run.
 */
@Incubating
public final class SarifReport implements CheckOutput {
  private final ReportStream out;
  private final SarifLocations locations;

  private SarifReport(OutputStream out, Path root) {
    this.out = new ReportStream(out);
    this.locations = new SarifLocations(root);
  }

  /**
   * Returns a report that is written to a stream, which is flushed and not closed.
   *
   * @param root where the path of a file starts, unless it lies in a Git repository
   */
  public static SarifReport to(OutputStream out, Path root) {
    return new SarifReport(out, root);
  }

  @Override
  public boolean showsViolations() {
    return true;
  }

  @Override
  public void begin(PolicySet policies) {
    Map<String, JsonNode> rules = new LinkedHashMap<>();
    for (Policy policy : policies.policies()) {
      policy.rules().forEach(rule -> rules.putIfAbsent(idOf(rule), describe(rule)));
    }
    String version = SarifReport.class.getPackage().getImplementationVersion();
    ObjectNode tool = Json.object();
    tool.putObject("driver")
        .put("name", "Pratique")
        .put("version", requireNonNullElse(version, "unpackaged"))
        .putArray("rules")
        .addAll(rules.values());
    out.write(
        "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\"version\":\"2.1.0\","
            + "\"runs\":[{\"tool\":"
            + JsonText.write(tool)
            + ",\"columnKind\":\"unicodeCodePoints\",\"results\":[\n");
  }

  // A rule and those generated from it for Pod controllers are one rule to their author.
  private static String idOf(Rule rule) {
    return Descriptions.name(rule.origin());
  }

  private static JsonNode describe(Rule rule) {
    String stated = rule.policy().annotations().getOrDefault("policies.kyverno.io/title", "");
    String title = stated.isEmpty() ? idOf(rule) : stated;
    String text = rule.policy().annotations().getOrDefault("policies.kyverno.io/description", "");
    ObjectNode description = Json.object().put("id", idOf(rule));
    description.set("shortDescription", message(title));
    return description.set("fullDescription", message(text.isEmpty() ? title : text));
  }

  @Override
  public Runnable prepare(CheckedResource resource) {
    StringJoiner results = new StringJoiner(",\n");
    for (Finding finding : resource.findings()) {
      if (finding.isProblem()) {
        results.add(JsonText.write(result(resource, finding)));
      }
    }
    return out.later(results.toString(), "", ",\n");
  }

  private JsonNode result(CheckedResource resource, Finding finding) {
    String rule = idOf(finding.result().rule());
    ObjectNode entry =
        Json.object()
            .put("ruleId", rule)
            .put("level", finding.status() == Status.WARN ? "warning" : "error");
    entry.set(
        "message",
        message(Printable.line(resource.title()) + ": " + FindingText.message(resource, finding)));
    entry.putArray("locations").add(locations.of(FindingText.position(resource, finding)));
    ArrayNode related = entry.putArray("relatedLocations");
    for (Violation violation : FindingText.shownFields(finding)) {
      relate(
          resource.manifest().positionOf(violation.path()),
          violation.path() + ": " + violation.reason(),
          related);
    }
    HelmSources.templateOf(resource.manifest())
        .ifPresent(name -> relate(Position.of(name, 0, 0), "rendered from " + name, related));
    String identity =
        JsonText.write(
            Json.array(resource.fingerprints(finding).stream().sorted().toList())
                .add(rule)
                .add(resource.title()));
    entry
        .putObject("partialFingerprints")
        .put("violation/v1", Hashing.sha256().hashString(identity, UTF_8).toString());
    entry.putObject("properties").put("result", Descriptions.word(finding.status()));
    return entry;
  }

  private void relate(Position position, String text, ArrayNode related) {
    ObjectNode location = locations.of(position).put("id", related.size());
    location.set("message", message(Printable.line(text)));
    related.add(location);
  }

  @Override
  public void end(CheckSummary summary) {
    ObjectNode invocation = Json.object().put("executionSuccessful", summary.errors().isEmpty());
    ArrayNode notifications = invocation.putArray("toolExecutionNotifications");
    for (Diagnostic error : summary.errors()) {
      ObjectNode notification = notifications.addObject().put("level", "error");
      notification.putObject("descriptor").put("id", error.code());
      notification.set("message", message(error.message() + " (help: " + error.help() + ")"));
      notification.putArray("locations").add(locations.of(error.position()));
    }
    for (String note : summary.notes()) {
      notifications.addObject().put("level", "note").set("message", message(note));
    }
    out.end("\n],\"invocations\":[" + JsonText.write(invocation) + "]}]}\n");
  }

  // In a message, braces make a placeholder and square brackets a link.
  private static JsonNode message(String text) {
    return Json.object()
        .put("text", text.replace("{", "{{").replace("}", "}}").replace("](", "\\]("));
  }
}
