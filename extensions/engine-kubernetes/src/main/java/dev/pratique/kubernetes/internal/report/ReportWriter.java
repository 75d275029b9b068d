package dev.pratique.kubernetes.internal.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.api.ApiException;
import dev.pratique.kubernetes.internal.api.Ref;
import dev.pratique.kubernetes.internal.api.Resources;
import dev.pratique.kubernetes.internal.api.Trees;
import dev.pratique.kubernetes.internal.background.Cause;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.Workplace;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.report.Reports;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Brings the report of one resource up to date. The results of background policies follow from the
 * stored resource; those of other policies come from admission, and stay until the next request or
 * until their rule goes. Thread-safe.
 */
final class ReportWriter {
  static final Reports REPORTS = Reports.policyReports();
  static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  private final Workplace place;

  ReportWriter(Workplace place) {
    this.place = place;
  }

  List<JsonNode> scan(JsonNode resource) {
    return entries(Request.create(resource), EvaluationOptions.backgroundScan());
  }

  private List<JsonNode> entries(Request request, EvaluationOptions options) {
    Instant now = Instant.now();
    return place.policies().current().evaluate(request, options).results().stream()
        .filter(result -> RuleRoles.isReported(result.rule()))
        .<JsonNode>map(result -> REPORTS.entry(result, now))
        .toList();
  }

  void refresh(JsonNode resource) {
    write(resource, List.of(), Set.of());
  }

  void admitted(Cause cause, List<PolicyId> audits) {
    Predicate<Policy> audited =
        policy -> !policy.appliesInBackground() && audits.contains(PolicyId.of(policy));
    EvaluationOptions options =
        EvaluationOptions.defaults().withPhases(Phase.VALIDATE, Phase.AUDIT).withPolicies(audited);
    List<JsonNode> entries = entries(cause.request(), options);
    write(
        cause.resource(),
        entries,
        entries.stream().map(ReportWriter::rule).collect(Collectors.toSet()));
  }

  private void write(JsonNode resource, List<JsonNode> admitted, Set<String> replaced) {
    String namespace = Trees.metadata(resource, "namespace");
    Ref ref =
        new Ref(REPORTS.apiVersion(), REPORTS.kind(namespace), namespace, Trees.uid(resource));
    JsonNode stored = place.resources().find(ref).orElse(MissingNode.getInstance());
    List<JsonNode> entries = new ArrayList<>(scan(resource));
    entries.addAll(admitted);
    Set<String> kept = admissionRules();
    for (JsonNode entry : stored.path("results")) {
      if (kept.contains(rule(entry)) && !replaced.contains(rule(entry))) {
        entries.add(entry);
      }
    }
    entries.sort(Comparator.comparing(ReportWriter::rule));
    if (digest(entries).equals(digest(stored.path("results")))) {
      return;
    }
    if (entries.isEmpty()) {
      place.resources().deleteUnchanged(stored, "");
      return;
    }
    ObjectNode report = REPORTS.forResource(Request.create(resource), entries);
    ObjectNode metadata = Trees.child(report, "metadata");
    metadata.putObject("labels").put(MANAGED_BY, Resources.FIELD_MANAGER);
    if (stored.isMissingNode()) {
      create(report);
    } else {
      metadata.put("resourceVersion", Trees.metadata(stored, "resourceVersion"));
      place.resources().replace(report);
    }
  }

  private void create(JsonNode report) {
    try {
      place.resources().create(report);
    } catch (ApiException e) {
      if (!e.isNamespaceTerminating()) {
        throw e;
      }
    }
  }

  /** Returns the rules whose results only admission gives, each as {@link #rule} names it. */
  Set<String> admissionRules() {
    return place
        .rules(Rule.Type.VALIDATE, Rule.Type.VERIFY_IMAGES)
        .filter(rule -> !rule.policy().appliesInBackground())
        .map(rule -> rule.policy().qualifiedName() + " " + rule.name())
        .collect(Collectors.toSet());
  }

  static String rule(JsonNode entry) {
    return entry.path("policy").asText() + " " + entry.path("rule").asText("");
  }

  /** Returns a hash of what the entries say, whenever and in whatever order they say it. */
  static String digest(Iterable<JsonNode> entries) {
    List<String> hashes = new ArrayList<>();
    for (JsonNode entry : entries) {
      hashes.add(Trees.hash(entry.<ObjectNode>deepCopy().without("timestamp")));
    }
    Collections.sort(hashes);
    return Trees.hash(Trees.of(hashes));
  }
}
