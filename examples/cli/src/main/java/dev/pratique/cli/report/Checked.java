package dev.pratique.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Violation;
import java.util.List;

/** A document, and what the policies made of it. */
public record Checked(Manifest manifest, List<Decision> decisions) {
  /** Returns a rule's name with its policy's. */
  static String nameOf(Rule rule) {
    return rule.policy().qualifiedName() + (rule.name().isEmpty() ? "" : "/" + rule.name());
  }

  public Request request() {
    return decisions.get(0).request();
  }

  /** Returns {@code namespace/Kind/name}, or the file of a payload. */
  public String title() {
    Request request = request();
    return request.isPayload()
        ? manifest.position().file()
        : request.namespace() + "/" + request.kind() + "/" + request.name();
  }

  public List<RuleResult> results() {
    return decisions.size() == 1
        ? decisions.get(0).results()
        : decisions.stream().flatMap(decision -> decision.results().stream()).toList();
  }

  public List<ResourceChange> changes() {
    return decisions.stream().flatMap(decision -> decision.changes().stream()).toList();
  }

  public boolean isMutated() {
    return decisions.stream().anyMatch(decision -> !decision.patch().isEmpty());
  }

  public JsonNode patchedResource() {
    return decisions.get(decisions.size() - 1).patchedResource();
  }

  /** Returns the resource, mutated or not, and what was generated or changed for it. */
  public String resultingYaml() {
    StringBuilder yaml = new StringBuilder(Manifests.toYaml(patchedResource())).append("---\n");
    changes().forEach(change -> yaml.append(Manifests.toYaml(shown(change))).append("---\n"));
    return yaml.toString();
  }

  /** Returns where the first offending field was written, or else the document. */
  Position positionOf(RuleResult result) {
    return manifest.positionOf(result.path().orElse(""));
  }

  /** Returns a result's message, and a line for each offending field. */
  String details(RuleResult result) {
    StringBuilder text = new StringBuilder(result.message().strip());
    for (Violation violation : result.violations()) {
      text.append('\n')
          .append(manifest.positionOf(violation.path()))
          .append(' ')
          .append(violation.path())
          .append(": ")
          .append(violation.reason());
    }
    return text.toString();
  }

  /** Returns a changed resource as Kyverno's command line shows it. */
  public static JsonNode shown(ResourceChange change) {
    return change.rule().policy().kind().endsWith("GeneratingPolicy")
        ? change.unlabelled()
        : change.desired();
  }
}
