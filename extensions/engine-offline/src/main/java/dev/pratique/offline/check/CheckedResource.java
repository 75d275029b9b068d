package dev.pratique.offline.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.pratique.Decision;
import dev.pratique.Incubating;
import dev.pratique.Manifest;
import dev.pratique.Request;
import dev.pratique.ResourceChange;
import dev.pratique.RuleResult;
import dev.pratique.internal.extension.Ground;
import dev.pratique.internal.extension.StagedResult;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.offline.internal.resource.Normalization;
import dev.pratique.offline.internal.rule.CommandLineHabits;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.offline.scenario.Scenario;
import java.util.Collections;
import java.util.List;

/** A resource or payload, and what the policies made of it. Immutable. */
@Incubating
public final class CheckedResource {
  private final Manifest manifest;
  private final List<Decision> decisions;
  private final List<Finding> findings;

  CheckedResource(Manifest manifest, List<Decision> decisions, List<Finding> findings) {
    this.manifest = manifest;
    this.decisions = decisions;
    this.findings = Collections.unmodifiableList(findings);
  }

  /** Returns the document as it was read. */
  public Manifest manifest() {
    return manifest;
  }

  /** Returns the decisions; see {@link Scenario#evaluate}. */
  public List<Decision> decisions() {
    return decisions;
  }

  /** Returns the results of all decisions, in the order they ran. */
  public List<Finding> findings() {
    return findings;
  }

  /** Returns the first request that was made of the document. */
  public Request request() {
    return decisions.get(0).request();
  }

  /** Returns {@code namespace/Kind/name} or {@code Kind/name}; for a payload, its file. */
  public String title() {
    Request request = request();
    if (request.isPayload()) {
      return manifest.position().file();
    }
    String namespace = request.namespace();
    String name =
        request.name().isEmpty()
            ? Json.text(request.resource().path("metadata"), "generateName")
            : request.name();
    return (namespace.isEmpty() ? "" : namespace + "/") + request.kind() + "/" + name;
  }

  /** Returns whether an admission controller would let the resource through. */
  public boolean isAllowed() {
    return decisions.stream().allMatch(Decision::allowed);
  }

  /** Returns whether a rule changed the resource. */
  public boolean isMutated() {
    return decisions.stream().anyMatch(decision -> !decision.patch().isEmpty());
  }

  /**
   * Returns the resource as it was written, with what rules changed. The namespace and the defaults
   * that were only assumed for the check are not in it.
   */
  public JsonNode mutatedResource() {
    return isMutated()
        ? Normalization.withoutAssumed(
            decisions.get(decisions.size() - 1).patchedResource(),
            request().resource(),
            manifest.tree())
        : manifest.tree();
  }

  /** Returns the other resources that rules want created or changed. */
  public List<ResourceChange> changes() {
    return decisions.stream().flatMap(decision -> decision.changes().stream()).toList();
  }

  /** Returns a generated or changed resource as Kyverno's command line prints it. */
  public static JsonNode printed(ResourceChange change) {
    return CommandLineHabits.showsTrackingLabels(change.rule().policy())
            || change.original().isPresent()
        ? change.desired()
        : GeneratedLabels.removeFrom(change.desired());
  }

  /**
   * Returns a text for each violation in a finding, which stays the same when lines, documents or
   * named list elements move. It names the offending field or condition, or else digests the
   * message. If there are too many to list, a digest of the resource stands for them all.
   */
  public List<String> fingerprints(Finding finding) {
    RuleResult result = finding.result();
    List<String> fields =
        ((StagedResult) result)
            .outcome().grounds().stream()
                .map(
                    ground ->
                        (withNamesForIndices(ground.path()) + " " + ground.condition()).strip())
                .filter(text -> !text.isEmpty())
                .toList();
    if (Math.max(fields.size(), result.violations().size()) >= Ground.MOST_PER_RULE) {
      return List.of("resource " + digest(JsonText.write(manifest.tree())));
    }
    return fields.isEmpty()
        ? Collections.nCopies(Math.max(1, result.violations().size()), digest(result))
        : fields;
  }

  // A message may quote a Secret, and a baseline is committed.
  private static String digest(RuleResult result) {
    String message = result.message().replaceAll("/\\d+/", "/*/");
    return Descriptions.word(result.status()) + " " + digest(message);
  }

  private static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 12);
  }

  private String withNamesForIndices(String pointer) {
    if (pointer.isEmpty()) {
      return "";
    }
    StringBuilder stable = new StringBuilder();
    JsonNode value = decisions.get(decisions.size() - 1).patchedResource();
    for (String step : pointer.substring(1).split("/", -1)) {
      boolean isIndex = value.isArray();
      value = value.at("/" + step);
      String name = Json.text(value, "name");
      stable.append('/').append(!isIndex ? step : name.isEmpty() ? "*" : "[" + name + "]");
    }
    return stable.toString();
  }
}
