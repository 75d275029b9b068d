package dev.pratique.kubernetes.internal.background.report;

import static dev.pratique.kubernetes.internal.background.Workplace.REPORTS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.Cause;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.Workplace;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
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

  static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  /** For all messages of one evaluation, in characters; etcd stores 1.5 MiB of a resource. */
  private static final int MESSAGE_ROOM = 128 << 10;

  private static final String FROM_ADMISSION = "admission review";

  private final Workplace place;

  ReportWriter(Workplace place) {
    this.place = place;
  }

  List<JsonNode> scan(JsonNode resource) {
    return entries(Request.create(resource), EvaluationOptions.backgroundScan());
  }

  private List<JsonNode> entries(Request request, EvaluationOptions options) {
    Instant now = Instant.now();
    List<ObjectNode> entries =
        place.policies().current().evaluate(request, options).results().stream()
            .filter(result -> RuleRoles.isReported(result.rule()))
            .map(result -> REPORTS.entry(result, now))
            .toList();
    if (entries.stream().mapToLong(it -> it.path("message").asText().length()).sum()
        > MESSAGE_ROOM) {
      entries.forEach(entry -> shorten(entry, MESSAGE_ROOM / entries.size()));
    }
    return List.copyOf(entries);
  }

  // A message can quote the resource, and a report that is too large would hide the violation.
  private static void shorten(ObjectNode entry, int length) {
    String message = entry.path("message").asText();
    if (message.codePointCount(0, message.length()) > length) {
      entry.put("message", message.substring(0, message.offsetByCodePoints(0, length)) + "...");
    }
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
    if (!place.servesReportsIn(namespace)) {
      return;
    }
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
        .map(rule -> String.join(" ", rule.policy().qualifiedName(), rule.name(), FROM_ADMISSION))
        .collect(Collectors.toSet());
  }

  /** Names the rule of an entry. For a CEL kind, what its field says depends on the outcome. */
  static String rule(JsonNode entry) {
    boolean classic = entry.path("source").asText().equals("kyverno");
    return String.join(
        " ",
        entry.path("policy").asText(),
        classic ? entry.path("rule").asText("") : "",
        entry.at("/properties/process").asText());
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
