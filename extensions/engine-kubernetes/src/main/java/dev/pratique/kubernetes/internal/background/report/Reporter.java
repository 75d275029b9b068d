package dev.pratique.kubernetes.internal.background.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.PolicyEngine;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Informers;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Keeps the scanned entries of PolicyReports up to date, on the leader: for a resource when it
 * changes, and for all of them when the policies do and at each resync. Since it looks at what is
 * stored, a dry run or a denied request never shows.
 */
public final class Reporter implements Informer.Listener, AutoCloseable {
  private static final Logger LOG = System.getLogger(Reporter.class.getName());

  /** Policies tend to change many at a time. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  private static final Duration LONGEST_FIRST_LIST = Duration.ofMinutes(1);
  private static final String SCAN = "the background scan";

  private final BackgroundContext context;
  private final ReportWriter writer;
  private final WorkQueue scans = new WorkQueue("scan");
  private final WorkQueue writes = new WorkQueue("reports");
  private final NativePolicies natives;
  private final Informers informers;
  private final Map<Ref, String> fingerprints = new ConcurrentHashMap<>();
  private final Set<ApiResource> synced = ConcurrentHashMap.newKeySet();
  private final Runnable stopListening;
  private Set<ApiResource> watched = Set.of();
  private Deadline firstLists = Deadline.after(Duration.ZERO);

  /** Starts to report. The engine compiles Kubernetes' own policies. */
  public Reporter(BackgroundContext context, ReportWriter writer, PolicyEngine engine) {
    this.context = context;
    this.writer = writer;
    this.informers = new Informers(context.connection(), this);
    this.natives = new NativePolicies(context, engine, this::scanSoon);
    scans.every(SCAN, context.resync(), this::scan);
    this.stopListening = context.onChange(this::scanSoon);
  }

  private void scanSoon() {
    scans.add(SCAN, SETTLING, this::scan);
  }

  private void scan() {
    if (!context.isReady()) {
      scanSoon();
      return;
    }
    if (!writer.isServedIn("default") && !writer.isServedIn("")) {
      if (!writer.rules().scanned().isEmpty()) {
        LOG.log(
            Level.WARNING, "the CRDs of wgpolicyk8s.io are not installed, so there are no reports");
      }
      return;
    }
    // Without them, a scan would take their entries out of every report.
    if (!natives.follow()) {
      scans.add(SCAN, Duration.ofMillis(100), this::scan);
      return;
    }
    List<Rule> rules =
        Stream.of(writer.rules(), natives.rules()).flatMap(it -> it.scanned().stream()).toList();
    Set<ApiResource> kinds = RuleRoles.namedKinds(rules.stream(), context.catalog());
    kinds.removeIf(kind -> !ReportWriter.covers(kind.kind()));
    informers.watchOnly(kinds);
    synced.retainAll(kinds);
    fingerprints.keySet().removeIf(ref -> kinds.stream().noneMatch(ref::hasKind));
    if (!kinds.equals(watched)) {
      watched = kinds;
      firstLists = Deadline.after(LONGEST_FIRST_LIST);
    }
    // Each watch asks for a scan once it is under way, and one scan can answer them all.
    if (informers.areSyncedOrForbidden() || firstLists.isExpired()) {
      new Scan(context, writer, this::findings, new Corrections()).run(rules);
    } else {
      scanSoon();
    }
  }

  private List<Finding> findings(JsonNode resource) {
    Instant now = context.now();
    return Finding.fitted(
        Stream.of(writer.rules(), natives.rules())
            .flatMap(rules -> rules.scan(resource, policy -> true, now).stream())
            .toList());
  }

  private final class Corrections implements Scan.Listener {
    @Override
    public void outOfDate(Ref resource) {
      refresh(resource);
    }

    /** Writes at once, which saves a first scan two reads and an evaluation for each resource. */
    @Override
    public void unreported(JsonNode resource, List<Finding> findings) {
      Ref ref = Ref.of(resource);
      try {
        writer.create(resource, findings);
        String watched = fingerprints.get(ref);
        if (watched != null && !watched.equals(Trees.fingerprint(resource))) {
          refresh(ref);
        }
      } catch (ApiException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw e;
        }
        refresh(ref);
      }
    }
  }

  private void refresh(Ref ref) {
    writes.add(
        "the report on " + ref + " in " + ref.apiVersion(),
        () ->
            context
                .resources()
                .find(ref)
                .ifPresent(resource -> writer.replaceScanned(resource, findings(resource))));
  }

  @Override
  public void changed(JsonNode resource) {
    Ref ref = Ref.of(resource);
    String fingerprint = Trees.fingerprint(resource);
    // A Pod's status changes often and rarely matters, so that waits for the next scan.
    if (!context.state().holds(resource)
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
    scans.add(SCAN, Duration.ofMillis(100), this::scan);
  }

  @Override
  public void close() {
    stopListening.run();
    natives.close();
    informers.close();
    scans.close();
    writes.close();
  }
}
