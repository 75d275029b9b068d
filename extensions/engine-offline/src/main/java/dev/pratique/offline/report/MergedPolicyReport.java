package dev.pratique.offline.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import dev.pratique.Incubating;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.offline.check.CheckOutput;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.CheckedResource;
import dev.pratique.offline.check.Finding;
import dev.pratique.offline.internal.rule.CommandLineHabits;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.report.Reports;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One cluster-wide policy report on all resources, as {@code kyverno apply --policy-report} prints
 * it, with its summary at the end. One instance serves one run.
 */
@Incubating
public final class MergedPolicyReport implements CheckOutput {
  /** The text of an entry, up to its resource. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  private record Written(
      Status status,
      String message,
      Map<String, String> properties,
      List<String> exceptions,
      byte[] text) {
    boolean fits(Finding finding) {
      RuleResult result = finding.result();
      return status == finding.status()
          && message.equals(result.message())
          && properties.equals(result.properties())
          && exceptions.equals(result.exceptions());
    }
  }

  private final ReportStream out;
  private final Reports reports;
  private final boolean isJson;
  private final Instant time;
  // A rule says the same of nearly every resource that passes it.
  private final Map<Rule, Written> lastByRule = new ConcurrentHashMap<>();

  private MergedPolicyReport(OutputStream out, Reports reports, boolean isJson, Instant time) {
    this.out = new ReportStream(out);
    this.reports = reports;
    this.isJson = isJson;
    this.time = time;
  }

  /** Returns a report that is written as JSON to a stream, which is flushed and not closed. */
  public static MergedPolicyReport json(OutputStream out, Reports api, Instant time) {
    return new MergedPolicyReport(out, api, true, time);
  }

  /** Returns a report that is written as YAML to a stream, which is flushed and not closed. */
  public static MergedPolicyReport yaml(OutputStream out, Reports api, Instant time) {
    return new MergedPolicyReport(out, api, false, time);
  }

  @Override
  public void begin(PolicySet policies) {
    ObjectNode head =
        Json.object().put("apiVersion", reports.apiVersion()).put("kind", reports.kind(""));
    head.putObject("metadata").put("name", "merged");
    out.write(isJson ? unclosed(head) + ",\"results\":[" : Manifests.toYaml(head));
  }

  @Override
  public Runnable prepare(CheckedResource resource) {
    List<Finding> findings = resource.findings();
    if (findings.isEmpty()) {
      return ReportStream.NOTHING;
    }
    JsonNode references = Json.array().add(Reports.reference(resource.request()));
    String ending =
        isJson
            ? ",\"resources\":" + JsonText.write(references) + "}"
            : Manifests.toYaml(Json.object().set("resources", references)).indent(2);
    String separator = isJson ? ",\n" : "";
    // The report is several times its input, so its repeated parts are encoded only once.
    byte[] between = (ending + separator).getBytes(UTF_8);
    byte[][] parts = new byte[2 * findings.size()][];
    for (int i = 0; i < findings.size(); i++) {
      parts[2 * i] = beginning(findings.get(i));
      parts[2 * i + 1] = i + 1 < findings.size() ? between : ending.getBytes(UTF_8);
    }
    return out.later(Bytes.concat(parts), isJson ? "\n" : "results:\n", separator);
  }

  private byte[] beginning(Finding finding) {
    RuleResult result = finding.result();
    Status status = finding.status();
    Written last = lastByRule.get(result.rule());
    if (last != null && last.fits(finding)) {
      return last.text;
    }
    ObjectNode entry =
        reports
            .entry(result, time)
            .put("result", Descriptions.word(status))
            .put("policy", CommandLineHabits.nameOnCommandLine(result.policy()));
    byte[] text =
        (isJson ? unclosed(entry) : Manifests.toYaml(Json.array().add(entry))).getBytes(UTF_8);
    if (last == null || status == Status.PASS || status == last.status) {
      lastByRule.put(
          result.rule(),
          new Written(status, result.message(), result.properties(), result.exceptions(), text));
    }
    return text;
  }

  @Override
  public void end(CheckSummary summary) {
    ObjectNode counts = Json.object();
    for (Status status : Status.values()) {
      counts.put(Descriptions.word(status), summary.count(status));
    }
    out.end(
        isJson
            ? "\n],\"summary\":" + JsonText.write(counts) + "}\n"
            : Manifests.toYaml(Json.object().set("summary", counts)));
  }

  private static String unclosed(JsonNode object) {
    String json = JsonText.write(object);
    return json.substring(0, json.length() - 1);
  }
}
