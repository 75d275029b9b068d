package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.Attempts;
import dev.pratique.kubernetes.internal.background.Cause;
import dev.pratique.kubernetes.internal.background.Inbox;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.WorkItem;
import dev.pratique.kubernetes.internal.background.Workplace;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Informers;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * Runs generate and mutate-existing rules on the leader: for admitted requests, for triggers whose
 * request was missed, for existing resources, and to keep resources synchronized. All writes happen
 * on one queue.
 */
public final class ChangeReconciler implements Inbox.Worker, Informer.Listener, AutoCloseable {
  private static final Logger LOG = System.getLogger(ChangeReconciler.class.getName());
  private static final String CHECKPOINT = "storing the checkpoint";
  private static final String FOLLOWING = "following the generate and mutate-existing rules";

  private final Workplace place;
  private final WorkQueue queue;
  private final Ledger ledger;
  private final Synchronizer synchronizer;
  private final RuleRunner runner;
  private final CatchUp catchUp;
  private final ExistingTriggers existing;
  private final OwnWrites ownWrites;
  private final Informers informers;
  private final Runnable stopListening;
  private Map<RuleId, String> versions = Map.of();
  private boolean started;

  public ChangeReconciler(Workplace place, WorkQueue queue) {
    Targets targets = new Targets(place.resources());
    this.place = place;
    this.queue = queue;
    this.ledger = new Ledger(place.state());
    this.informers = new Informers(place.connection(), this);
    this.synchronizer =
        new Synchronizer(
            place, queue, ledger, targets, ref -> kindOf(ref).ifPresent(informers::watch));
    this.runner = new RuleRunner(place, targets, synchronizer);
    this.catchUp = new CatchUp(place, queue, runner);
    this.existing = new ExistingTriggers(place, queue, runner);
    this.ownWrites = new OwnWrites(place.connection().api());
    queue.every(CHECKPOINT, Duration.ofSeconds(2), this::checkpoint);
    queue.every("resynchronizing", place.resync(), () -> follow(true));
    this.stopListening = place.onChange(() -> queue.add(FOLLOWING, () -> follow(false)));
  }

  private void checkpoint() {
    if (!started) {
      follow(false);
    } else {
      catchUp.save(informers.areSyncedOrForbidden());
    }
  }

  private void follow(boolean everything) {
    if (!place.isReady()) {
      return;
    }
    boolean starting = !started;
    if (starting) {
      ledger.load();
      catchUp.load();
    }
    List<Rule> rules = place.rules(Rule.Type.GENERATE, Rule.Type.MUTATE_EXISTING).toList();
    Set<ApiResource> kinds = new HashSet<>(catchUp.follow(rules));
    ledger.refs().forEach(ref -> kindOf(ref).ifPresent(kinds::add));
    informers.watchOnly(kinds);

    Map<RuleId, String> before = everything ? Map.of() : versions;
    Map<RuleId, String> now = new HashMap<>();
    for (Rule rule : rules) {
      // A rule also changes when the cluster starts to serve one of its kinds.
      String version =
          new RuleSettings(rule).version() + place.connection().catalog().stored(rule.triggers());
      now.put(RuleId.of(rule), version);
      if (!version.equals(before.get(RuleId.of(rule)))) {
        existing.sweep(rule, !everything);
      }
    }
    for (Generation generation : ledger.all()) {
      String version = now.get(generation.rule());
      if (version == null || !version.equals(before.get(generation.rule()))) {
        synchronizer.revisit(generation);
      }
    }
    versions = now;
    started = true;
  }

  private Optional<ApiResource> kindOf(Ref ref) {
    return place.connection().catalog().find(ref.apiVersion(), ref.kind());
  }

  @Override
  public Consumer<Cause> workFor(WorkItem item) {
    List<Consumer<Cause>> parts = new ArrayList<>();
    item.changes().forEach(id -> parts.add(workFor(id)));
    return cause -> {
      if (!started) {
        follow(false);
      }
      Attempts.eachAndKeepFailed(parts, part -> part.accept(cause));
    };
  }

  private Consumer<Cause> workFor(RuleId id) {
    Consumer<Cause> work = runner.work(id);
    Deadline known = Deadline.after(Duration.ofSeconds(3));
    return cause -> {
      Rule rule = place.find(id).orElse(null);
      if (rule == null && !known.isExpired()) {
        throw new IllegalStateException("another replica knows " + id + ", but this one not yet");
      }
      if (rule == null || (cause.isCreation() && catchUp.isDone(id, cause.resource()))) {
        return;
      }
      if (!(new RuleSettings(rule).skipsOwnWrites() && ownWrites.includes(cause.review()))) {
        work.accept(cause);
      }
      if (cause.isCreation()) {
        catchUp.markDone(id, cause.resource());
        queue.add(CHECKPOINT, Duration.ofMillis(200), this::checkpoint);
      }
    };
  }

  @Override
  public void changed(JsonNode resource) {
    if (!place.state().holds(resource)) {
      observed(Ref.of(resource), Trees.fingerprint(resource));
      catchUp.changed(resource);
    }
  }

  @Override
  public void deleted(Ref ref) {
    observed(ref, Synchronizer.GONE);
  }

  /** A new watch does not tell what was deleted before it began. */
  @Override
  public void synced(ApiResource kind) {
    queue.add(
        kind,
        () ->
            ledger.refs().stream()
                .filter(ref -> ref.hasKind(kind) && !ref.name().isEmpty() && informers.lacks(ref))
                .forEach(ref -> synchronizer.observed(ref, Synchronizer.GONE)));
  }

  private void observed(Ref ref, String state) {
    queue.add(ref, () -> synchronizer.observed(ref, state));
  }

  /** Stops, after the queue has been closed. */
  @Override
  public void close() {
    stopListening.run();
    informers.close();
    existing.close();
    // The Lease may have been lost because the API server is away, so this must not wait long.
    ExecutorService saving = Executors.newSingleThreadExecutor(Threads.named("checkpoint"));
    saving.execute(
        () -> {
          try {
            catchUp.save(false);
          } catch (ApiException e) {
            LOG.log(Level.WARNING, "cannot store the checkpoint: {0}", e.getMessage());
          }
        });
    Threads.finish(saving, Duration.ofSeconds(5));
  }
}
