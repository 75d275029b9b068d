package dev.pratique.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Action;
import dev.pratique.Decision;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Turns results into report resources, with the fields that Kyverno gives them.
 *
 * <pre>{@code
 * JsonNode report = Reports.policyReports().forResource(decision, Instant.now());
 * }</pre>
 *
 * <p>To keep results between evaluations, or to stream more of them than fit in memory, work with
 * single {@link #entry entries}. Every tree returned is new and belongs to the caller. Immutable.
 */
public final class Reports {
  private final String apiVersion;
  private final String kind;
  private final boolean auditWarns;

  private Reports(String apiVersion, String kind, boolean auditWarns) {
    this.apiVersion = apiVersion;
    this.kind = kind;
    this.auditWarns = auditWarns;
  }

  /**
   * Makes {@code PolicyReport} and {@code ClusterPolicyReport} of {@code wgpolicyk8s.io/v1alpha2}.
   */
  public static Reports policyReports() {
    return new Reports("wgpolicyk8s.io/v1alpha2", "PolicyReport", false);
  }

  /** Makes {@code Report} and {@code ClusterReport} of {@code openreports.io/v1alpha1}. */
  public static Reports openReports() {
    return new Reports("openreports.io/v1alpha1", "Report", false);
  }

  /** Returns a copy that reports a failed check as a warning, unless its rule is enforced. */
  public Reports withAuditAsWarning() {
    return new Reports(apiVersion, kind, true);
  }

  /** Returns the {@code apiVersion} of the reports. */
  public String apiVersion() {
    return apiVersion;
  }

  /**
   * Returns the kind of a report in a namespace or, for the empty one, of a cluster-wide report.
   */
  public String kind(String namespace) {
    return namespace.isEmpty() ? "Cluster" + kind : kind;
  }

  /**
   * Returns the status that a result has in a report. A failure is a warning if its policy is
   * annotated with {@code policies.kyverno.io/scored: "false"}.
   */
  public Status status(RuleResult result) {
    if (result.status() != Status.FAIL) {
      return result.status();
    }
    Rule.Type type = result.rule().type();
    boolean isAudit =
        result.action() != Action.ENFORCE
            && (type == Rule.Type.VALIDATE || type == Rule.Type.VERIFY_IMAGES);
    return (auditWarns && isAudit) || !Entries.isScored(result.policy())
        ? Status.WARN
        : Status.FAIL;
  }

  /**
   * Returns one result as a report lists it. It names no resource: either the report has a {@code
   * scope}, or the caller adds {@code resources} with a {@link #reference}.
   */
  public ObjectNode entry(RuleResult result, Instant time) {
    return Entries.of(result, status(result), time);
  }

  /** Returns the object reference of a request's resource, with its {@code uid} if it has one. */
  public static ObjectNode reference(Request request) {
    ObjectNode reference = JsonNodeFactory.instance.objectNode();
    Entries.putUnlessEmpty(reference, "apiVersion", request.apiVersion());
    Entries.putUnlessEmpty(reference, "kind", request.kind());
    Entries.putUnlessEmpty(reference, "namespace", request.namespace());
    Entries.putUnlessEmpty(reference, "name", request.name());
    Entries.putUnlessEmpty(
        reference, "uid", request.resource().path("metadata").path("uid").asText(""));
    return reference;
  }

  /**
   * Returns the report on the resource of one decision; see {@link #forResource(Request,
   * Collection)}.
   */
  public ObjectNode forResource(Decision decision, Instant time) {
    return forResource(
        decision.request(),
        decision.results().stream().map(result -> entry(result, time)).toList());
  }

  /**
   * Returns the report on one resource, in its namespace. For a stored resource it is named by the
   * resource's {@code uid} and owned by it, so that Kubernetes deletes both together. For a
   * resource with no {@code uid}, the name is left to the API server.
   */
  public ObjectNode forResource(Request request, Collection<? extends JsonNode> entries) {
    ObjectNode scope = reference(request);
    String uid = scope.path("uid").asText();
    boolean isNamespace = request.kind().equals("Namespace") && request.apiVersion().equals("v1");
    ObjectNode report = report(uid, isNamespace ? "" : request.namespace(), entries);
    ObjectNode metadata = (ObjectNode) report.get("metadata");
    if (isNamespace) {
      scope.remove("namespace");
    }
    if (uid.isEmpty()) {
      metadata.put("generateName", "report-");
    } else {
      metadata.putArray("ownerReferences").add(scope.deepCopy().<ObjectNode>without("namespace"));
    }
    return report.set("scope", scope);
  }

  /** Returns one cluster-wide report on many resources, in which each result names its resource. */
  public ObjectNode merged(String name, Collection<? extends Decision> decisions, Instant time) {
    List<JsonNode> entries = new ArrayList<>();
    for (Decision decision : decisions) {
      for (RuleResult result : decision.results()) {
        ObjectNode entry = entry(result, time);
        entry.putArray("resources").add(reference(decision.request()));
        entries.add(entry);
      }
    }
    return report(name, "", entries);
  }

  private ObjectNode report(String name, String namespace, Collection<? extends JsonNode> entries) {
    ObjectNode report =
        JsonNodeFactory.instance
            .objectNode()
            .put("apiVersion", apiVersion)
            .put("kind", kind(namespace));
    ObjectNode metadata = report.putObject("metadata");
    Entries.putUnlessEmpty(metadata, "name", name);
    Entries.putUnlessEmpty(metadata, "namespace", namespace);
    ObjectNode summary = report.putObject("summary");
    for (Status status : Status.values()) {
      String word = Entries.word(status);
      summary.put(
          word,
          (int)
              entries.stream().filter(entry -> entry.path("result").asText().equals(word)).count());
    }
    report.putArray("results").addAll(entries);
    return report;
  }
}
