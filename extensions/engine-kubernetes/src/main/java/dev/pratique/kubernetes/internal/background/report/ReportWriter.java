package dev.pratique.kubernetes.internal.background.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.event.PolicyEvents;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes the report of one resource. Any replica may: a write that meets another conflicts, and is
 * tried again on what that one left. Thread-safe.
 */
public final class ReportWriter {
  static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  /** They change all the time, and a report on a report would never settle. */
  private static final Set<String> NEVER_REPORTED =
      Set.of("Event", "Lease", "PolicyReport", "ClusterPolicyReport");

  private final BackgroundContext context;
  private final PolicyEvents events;
  private volatile @Nullable ReportedRules rules;

  public ReportWriter(BackgroundContext context, PolicyEvents events) {
    this.context = context;
    this.events = events;
  }

  static boolean covers(String kind) {
    return !NEVER_REPORTED.contains(kind);
  }

  /** Returns whether the cluster has the kind of report that a namespace, or none, calls for. */
  boolean isServedIn(String namespace) {
    return context
        .catalog()
        .find(Finding.REPORTS.apiVersion(), Finding.REPORTS.kind(namespace))
        .isPresent();
  }

  boolean reportsOn(JsonNode resource) {
    return covers(resource.path("kind").asText())
        && !context.state().holds(resource)
        && isServedIn(Trees.metadata(resource, "namespace"));
  }

  ReportedRules rules() {
    PolicySet current = context.policies().current();
    ReportedRules known = rules;
    if (known == null || !known.areOf(current)) {
      known = new ReportedRules(current);
      rules = known;
    }
    return known;
  }

  /** Replaces what scans have found, and takes out the entries of rules that have gone. */
  void replaceScanned(JsonNode resource, List<Finding> findings) {
    update(resource, findings, rules()::keeps);
  }

  /** Replaces the entries of these findings' rules, and leaves the others. */
  void add(JsonNode resource, List<Finding> findings) {
    if (!findings.isEmpty()) {
      update(resource, findings, entry -> findings.stream().noneMatch(it -> it.replaces(entry)));
    }
  }

  /** Writes a resource's first report, or conflicts if it has one. */
  void create(JsonNode resource, List<Finding> findings) {
    write(resource, MissingNode.getInstance(), findings, entry -> false);
  }

  private void update(JsonNode resource, List<Finding> findings, Predicate<JsonNode> kept) {
    if (reportsOn(resource)) {
      String namespace = Trees.metadata(resource, "namespace");
      Ref ref =
          new Ref(
              Finding.REPORTS.apiVersion(),
              Finding.REPORTS.kind(namespace),
              namespace,
              Trees.uid(resource));
      write(
          resource,
          context.resources().find(ref).orElse(MissingNode.getInstance()),
          findings,
          kept);
    }
  }

  private void write(
      JsonNode resource, JsonNode stored, List<Finding> findings, Predicate<JsonNode> kept) {
    List<JsonNode> entries = new ArrayList<>(Finding.entries(findings));
    for (JsonNode entry : stored.path("results")) {
      if (kept.test(entry)) {
        entries.add(entry);
      }
    }
    if (Finding.digest(entries).equals(Finding.digest(stored.path("results")))) {
      return;
    }
    if (entries.isEmpty()) {
      context.resources().deleteUnchanged(stored, "");
      return;
    }
    entries.sort(
        Comparator.<JsonNode, String>comparing(entry -> entry.path("policy").asText())
            .thenComparing(entry -> entry.path("rule").asText()));
    ObjectNode report = Finding.REPORTS.forResource(Request.create(resource), entries);
    ObjectNode metadata = Trees.child(report, "metadata");
    metadata.putObject("labels").put(MANAGED_BY, Resources.FIELD_MANAGER);
    try {
      if (stored.isMissingNode()) {
        context.resources().create(report);
      } else {
        metadata.put("resourceVersion", Trees.metadata(stored, "resourceVersion"));
        context.resources().replace(report);
      }
      tellOfNewViolations(resource, stored, findings);
    } catch (ApiException e) {
      if (!e.isNamespaceTerminating()) {
        throw e;
      }
    }
  }

  private void tellOfNewViolations(JsonNode resource, JsonNode stored, List<Finding> findings) {
    Set<String> known = new HashSet<>();
    stored.path("results").forEach(entry -> known.add(Finding.digestOf(entry)));
    for (Finding finding : findings) {
      if (Set.of("fail", "warn", "error").contains(finding.status())
          && !Finding.isOfRequest(finding.entry())
          && !known.contains(Finding.digestOf(finding.entry()))) {
        events.found(finding.rule(), resource, finding.status(), finding.message());
      }
    }
  }
}
