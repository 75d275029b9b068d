package dev.pratique.kubernetes.internal.background.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.Attempts;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * One pass over the stored resources, which finds those whose report is out of date. Beside a page
 * of resources it holds a name and a hash for each report.
 */
final class Scan {
  private static final Logger LOG = System.getLogger(Scan.class.getName());
  private static final String NO_RESULTS = Finding.digest(List.of());

  /** What becomes of a resource whose report is not as it should be. */
  interface Listener {
    void outOfDate(Ref resource);

    void unreported(JsonNode resource, List<Finding> findings);
  }

  private record Reported(Ref resource, String digest) {}

  private final BackgroundContext context;
  private final ReportWriter writer;
  private final Function<JsonNode, List<Finding>> evaluator;
  private final Listener listener;

  /** By the uid of each resource with a report, the digest of what scans have put there. */
  private final Map<String, Reported> reported = new HashMap<>();

  private int scanned;
  private int corrected;

  Scan(
      BackgroundContext context,
      ReportWriter writer,
      Function<JsonNode, List<Finding>> evaluator,
      Listener listener) {
    this.context = context;
    this.writer = writer;
    this.evaluator = evaluator;
    this.listener = listener;
  }

  void run(List<Rule> rules) {
    Catalog catalog = context.catalog();
    ReportedRules known = writer.rules();
    String ours = ReportWriter.MANAGED_BY + "=" + Resources.FIELD_MANAGER;
    for (String kind : List.of("PolicyReport", "ClusterPolicyReport")) {
      catalog
          .find(Finding.REPORTS.apiVersion(), kind)
          .ifPresent(
              it -> context.resources().forEach(it, "", ours, report -> note(report, known)));
    }
    Set<ApiResource> named = RuleRoles.namedKinds(rules.stream(), catalog);
    Set<ApiResource> kinds =
        catalog.stored(rules.stream().flatMap(it -> it.triggers().stream()).toList());
    kinds.removeIf(kind -> !ReportWriter.covers(kind.kind()));
    Attempts.each(kinds, kind -> scan(kind, named.contains(kind)));
    // No scanned rule looks at these any more.
    reported.values().stream()
        .filter(left -> !left.digest().equals(NO_RESULTS))
        .forEach(left -> outOfDate(left.resource()));
    if (scanned + corrected > 0) {
      LOG.log(
          Level.INFO, "scanned " + scanned + " resources, and " + corrected + " need a new report");
    }
  }

  private void outOfDate(Ref resource) {
    corrected++;
    listener.outOfDate(resource);
  }

  private void note(JsonNode report, ReportedRules rules) {
    List<JsonNode> entries = new ArrayList<>();
    report.path("results").forEach(entries::add);
    entries.removeIf(rules::keeps);
    JsonNode scope = report.path("scope");
    Ref resource =
        new Ref(
            scope.path("apiVersion").asText(),
            scope.path("kind").asText(),
            scope.path("namespace").asText(""),
            scope.path("name").asText());
    reported.put(scope.path("uid").asText(), new Reported(resource, Finding.digest(entries)));
  }

  private void scan(ApiResource kind, boolean named) {
    try {
      context.resources().forEach(kind, "", "", Attempts.isolated(this::compare));
    } catch (ApiException e) {
      if (!e.isForbidden() && !e.isNotFound()) {
        throw e;
      }
      reported.values().removeIf(report -> report.resource().hasKind(kind));
      LOG.log(named ? Level.WARNING : Level.DEBUG, "no reports on {0}: {1}", kind, e.getMessage());
    }
  }

  private void compare(JsonNode resource) {
    Reported report = reported.remove(Trees.uid(resource));
    if (!writer.reportsOn(resource)) {
      return;
    }
    scanned++;
    List<Finding> findings = evaluator.apply(resource);
    if (report == null && !findings.isEmpty()) {
      corrected++;
      listener.unreported(resource, findings);
    } else if (report != null
        && !report.digest().equals(Finding.digest(Finding.entries(findings)))) {
      outOfDate(Ref.of(resource));
    }
  }
}
