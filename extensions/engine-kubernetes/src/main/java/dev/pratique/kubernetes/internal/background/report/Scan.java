package dev.pratique.kubernetes.internal.background.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.Attempts;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.Workplace;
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
import java.util.function.Consumer;

/** One pass over the stored resources, which finds those whose report is out of date. */
final class Scan {
  private static final Logger LOG = System.getLogger(Scan.class.getName());

  /** They change all the time, and a report on a report would never settle. */
  private static final Set<String> NEVER_SCANNED =
      Set.of("Event", "Lease", "PolicyReport", "ClusterPolicyReport");

  private static final String NO_RESULTS = ReportWriter.digest(List.of());

  private final Workplace place;
  private final ReportWriter writer;
  private final Consumer<Ref> outOfDate;

  /** For each resource with a report, the digest of the results that a scan should give. */
  private final Map<String, Reported> reported = new HashMap<>();

  private record Reported(Ref resource, String digest) {}

  Scan(Workplace place, ReportWriter writer, Consumer<Ref> outOfDate) {
    this.place = place;
    this.writer = writer;
    this.outOfDate = outOfDate;
  }

  static boolean covers(String kind) {
    return !NEVER_SCANNED.contains(kind);
  }

  void run(List<Rule> rules) {
    Catalog catalog = place.connection().catalog();
    Set<String> admissionRules = writer.admissionRules();
    String ours = ReportWriter.MANAGED_BY + "=" + Resources.FIELD_MANAGER;
    for (String kind : List.of("PolicyReport", "ClusterPolicyReport")) {
      catalog
          .find(Workplace.REPORTS.apiVersion(), kind)
          .ifPresent(
              it ->
                  place.resources().forEach(it, "", ours, report -> note(report, admissionRules)));
    }
    Set<ApiResource> named = RuleRoles.namedKinds(rules.stream(), catalog);
    Set<ApiResource> kinds =
        catalog.stored(rules.stream().flatMap(it -> it.triggers().stream()).toList());
    kinds.removeIf(kind -> !covers(kind.kind()));
    Attempts.each(kinds, kind -> scan(kind, named.contains(kind)));
    // No rule looks at these any more.
    reported.values().stream()
        .filter(left -> !left.digest().equals(NO_RESULTS))
        .forEach(left -> outOfDate.accept(left.resource()));
  }

  private void note(JsonNode report, Set<String> admissionRules) {
    List<JsonNode> scanned = new ArrayList<>();
    report.path("results").forEach(scanned::add);
    scanned.removeIf(entry -> admissionRules.contains(ReportWriter.rule(entry)));
    JsonNode scope = report.path("scope");
    Ref resource =
        new Ref(
            scope.path("apiVersion").asText(),
            scope.path("kind").asText(),
            scope.path("namespace").asText(""),
            scope.path("name").asText());
    reported.put(scope.path("uid").asText(), new Reported(resource, ReportWriter.digest(scanned)));
  }

  private void scan(ApiResource kind, boolean named) {
    try {
      place.resources().forEach(kind, "", "", this::compare);
    } catch (ApiException e) {
      if (e.code() != 403 && !e.isNotFound()) {
        throw e;
      }
      reported.values().removeIf(report -> report.resource().hasKind(kind));
      LOG.log(named ? Level.WARNING : Level.DEBUG, "no reports on {0}: {1}", kind, e.getMessage());
    }
  }

  private void compare(JsonNode resource) {
    Reported report = reported.remove(Trees.uid(resource));
    String digest = report == null ? NO_RESULTS : report.digest();
    if (!place.state().holds(resource)
        && !digest.equals(ReportWriter.digest(writer.scan(resource)))) {
      outOfDate.accept(Ref.of(resource));
    }
  }
}
