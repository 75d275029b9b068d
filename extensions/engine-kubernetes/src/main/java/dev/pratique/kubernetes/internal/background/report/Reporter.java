package dev.pratique.kubernetes.internal.background.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.Cause;
import dev.pratique.kubernetes.internal.background.Inbox;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.WorkItem;
import dev.pratique.kubernetes.internal.background.Workplace;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Informers;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Writes PolicyReports on the leader: for a resource when it changes, and for all of them when the
 * policies do and at each resync. Since it looks at what is stored, a dry run or a denied request
 * never shows, and it does not matter which replica admitted a resource.
 */
public final class Reporter implements Inbox.Worker, Informer.Listener, AutoCloseable {
  private static final Logger LOG = System.getLogger(Reporter.class.getName());

  /** Policies tend to change many at a time. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  private static final String SCAN = "the background scan";

  private final Workplace place;
  private final ReportWriter writer;
  private final WorkQueue scans = new WorkQueue("scan");
  private final WorkQueue writes = new WorkQueue("reports");
  private final Informers informers;
  private final Map<Ref, String> fingerprints = new ConcurrentHashMap<>();
  private final Set<ApiResource> synced = ConcurrentHashMap.newKeySet();
  private final Runnable stopListening;

  public Reporter(Workplace place) {
    this.place = place;
    this.writer = new ReportWriter(place);
    this.informers = new Informers(place.connection(), this);
    scans.every(SCAN, place.resync(), this::scan);
    this.stopListening = place.onChange(this::scanSoon);
  }

  private void scanSoon() {
    scans.add(SCAN, SETTLING, this::scan);
  }

  private void scan() {
    if (!place.isReady()) {
      return;
    }
    List<Rule> rules =
        place
            .rules(Rule.Type.VALIDATE, Rule.Type.VERIFY_IMAGES)
            .filter(rule -> rule.policy().appliesInBackground())
            .toList();
    if (!place.servesReportsIn("default") && !place.servesReportsIn("")) {
      if (!rules.isEmpty()) {
        LOG.log(
            Level.WARNING, "the CRDs of wgpolicyk8s.io are not installed, so there are no reports");
      }
      return;
    }
    Set<ApiResource> kinds = RuleRoles.namedKinds(rules.stream(), place.connection().catalog());
    kinds.removeIf(kind -> !Scan.covers(kind.kind()));
    informers.watchOnly(kinds);
    synced.retainAll(kinds);
    fingerprints.keySet().removeIf(ref -> kinds.stream().noneMatch(ref::hasKind));
    new Scan(place, writer, this::refresh).run(rules);
  }

  private void refresh(Ref ref) {
    writes.add(
        "the report on " + ref + " in " + ref.apiVersion(),
        () -> place.resources().find(ref).ifPresent(writer::refresh));
  }

  @Override
  public void changed(JsonNode resource) {
    Ref ref = Ref.of(resource);
    String fingerprint = Trees.fingerprint(resource);
    // A Pod's status changes often and rarely matters, so that waits for the next scan.
    if (!place.state().holds(resource)
        && !fingerprint.equals(fingerprints.put(ref, fingerprint))
        && synced.stream().anyMatch(ref::hasKind)) {
      refresh(ref);
    }
  }

  @Override
  public void deleted(Ref ref) {
    fingerprints.remove(ref);
  }

  /** What was there before the watch is left to a scan, which needs no request for each. */
  @Override
  public void synced(ApiResource kind) {
    synced.add(kind);
    scanSoon();
  }

  @Override
  public Consumer<Cause> workFor(WorkItem item) {
    return cause -> {
      boolean reportable = cause.lasts() && Scan.covers(cause.resource().path("kind").asText());
      if (!item.audits().isEmpty() && reportable) {
        writer.admitted(cause, item.audits());
      }
    };
  }

  @Override
  public void close() {
    stopListening.run();
    informers.close();
    scans.close();
    writes.close();
  }
}
