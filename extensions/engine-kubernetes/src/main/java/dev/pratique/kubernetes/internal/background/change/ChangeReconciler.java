package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.Operation;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.Attempts;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.ResourceId;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.background.handover.WorkItem;
import dev.pratique.kubernetes.internal.background.handover.Worker;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Catalog;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
public final class ChangeReconciler implements Worker, Informer.Listener, AutoCloseable {
  private static final Logger LOG = System.getLogger(ChangeReconciler.class.getName());
  private static final String CHECKPOINT = "storing the checkpoint";
  private static final String FOLLOWING = "following the generate and mutate-existing rules";

  private final BackgroundContext context;
  private final WorkQueue queue;
  private final Ledger ledger;
  private final Synchronizer synchronizer;
  private final RuleRunner runner;
  private final Checkpoint checkpoint;
  private final CatchUp catchUp;
  private final ExistingTriggers existing;
  private final Informers informers;
  private final Runnable stopListening;
  private Map<RuleId, String> versions = Map.of();
  private boolean started;

  /** Starts to reconcile, and tells the observer of each run of a rule. */
  public ChangeReconciler(BackgroundContext context, WorkQueue queue, Consumer<RuleRun> observer) {
    this.context = context;
    this.queue = queue;
    this.ledger = new Ledger(context.state());
    this.informers = new Informers(context.connection(), this);
    this.synchronizer =
        new Synchronizer(
            context, queue, ledger, observer, ref -> kindOf(ref).ifPresent(informers::watch));
    this.runner = new RuleRunner(context, observer, synchronizer);
    this.checkpoint = new Checkpoint(context);
    this.catchUp = new CatchUp(context, queue, runner, checkpoint);
    this.existing = new ExistingTriggers(context, queue, runner);
    queue.every(CHECKPOINT, Duration.ofSeconds(2), this::saveCheckpoint);
    queue.every("resynchronizing", context.resync(), () -> follow(true));
    this.stopListening = context.onChange(this::followSoon);
  }

  private void followSoon() {
    if (context.isReady()) {
      synchronizer.rulesChanged();
    }
    queue.add(FOLLOWING, () -> follow(false));
  }

  private void saveCheckpoint() {
    if (!started) {
      follow(false);
    } else {
      catchUp.save(informers.areCurrentOrForbidden());
    }
  }

  private void follow(boolean everything) {
    if (!context.isReady()) {
      return;
    }
    if (!started) {
      synchronizer.load();
      checkpoint.load();
    }
    List<Rule> rules = context.rules(Rule.Type.GENERATE, Rule.Type.MUTATE_EXISTING).toList();
    List<Generation> generations = ledger.all();
    Set<ApiResource> kinds = new HashSet<>(catchUp.follow(rules));
    generations.stream()
        .flatMap(Generation::refs)
        .forEach(ref -> kindOf(ref).ifPresent(kinds::add));
    informers.watchOnly(kinds);

    Map<RuleId, String> now = new HashMap<>();
    Set<RuleId> changed = new HashSet<>();
    for (Rule rule : rules) {
      RuleId id = RuleId.of(rule);
      now.put(id, version(rule));
      if (everything || !Objects.equals(now.get(id), versions.get(id))) {
        changed.add(id);
        existing.sweep(rule, !everything);
      }
    }
    for (Generation generation : generations) {
      if (changed.contains(generation.rule()) || !started) {
        synchronizer.revisit(generation);
      }
    }
    generations.stream()
        .map(Generation::rule)
        .distinct()
        .filter(rule -> !now.containsKey(rule))
        .forEach(synchronizer::ruleIsMissing);
    versions = now;
    started = true;
  }

  /** A rule also changes when the cluster starts or stops to serve one of its kinds. */
  private String version(Rule rule) {
    return rule.policy().uid()
        + rule.policy().specDigest()
        + context.catalog().stored(rule.triggers())
        + CloneSources.of(rule, context.catalog()).map(Ref::apiVersion).toList();
  }

  private Optional<ApiResource> kindOf(Ref ref) {
    Catalog catalog = context.catalog();
    return catalog
        .find(ref.apiVersion(), ref.kind())
        .or(() -> catalog.preferred(ResourceId.of(ref).group(), ref.kind()));
  }

  @Override
  public boolean wouldCatchUp(RuleId rule, Ref resource, long writtenAt) {
    return catchUp.wouldFind(rule, resource, writtenAt) && informers.isCurrent(resource);
  }

  @Override
  public Consumer<TriggerRequest> workFor(WorkItem item) {
    Instant admittedAt = Instant.ofEpochMilli(item.confirmation().admittedAtMillis());
    List<Consumer<TriggerRequest>> parts = new ArrayList<>();
    item.changes().forEach(id -> parts.add(run(id, admittedAt)));
    item.noticed().forEach(id -> parts.add(trigger -> notice(id, trigger, admittedAt)));
    return trigger -> {
      if (!started) {
        follow(false);
      }
      Attempts.eachAndKeepFailed(parts, part -> part.accept(trigger));
      queue.add(CHECKPOINT, Duration.ofMillis(200), this::saveCheckpoint);
    };
  }

  private Consumer<TriggerRequest> run(RuleId id, Instant admittedAt) {
    Consumer<TriggerRequest> work = runner.work(id);
    Deadline known = Deadline.after(Duration.ofSeconds(3));
    return trigger -> {
      if (context.find(id).isEmpty() && !known.isExpired()) {
        throw new IllegalStateException("another replica knows " + id + ", but this one not yet");
      }
      catchUp.arrived(id, trigger, admittedAt, () -> work.accept(trigger));
    };
  }

  private void notice(RuleId id, TriggerRequest trigger, Instant admittedAt) {
    catchUp.arrived(id, trigger, admittedAt, () -> {});
    if (trigger.operation() == Operation.DELETE) {
      context
          .find(id)
          .filter(rule -> rule.policy().dependsOnUser())
          .ifPresent(rule -> synchronizer.triggerDeleted(rule, trigger));
    }
  }

  @Override
  public void changed(JsonNode resource) {
    if (!context.state().holds(resource)) {
      observed(Ref.of(resource), Trees.fingerprint(resource));
      catchUp.changed(resource);
    }
  }

  @Override
  public void deleted(JsonNode lastState) {
    if (!context.state().holds(lastState)) {
      deleted(Ref.of(lastState));
      catchUp.deleted(lastState);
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
            ledger.all().stream()
                .flatMap(Generation::refs)
                .map(ResourceId::of)
                .filter(id -> id.hasKind(kind) && !id.name().isEmpty())
                .distinct()
                .filter(
                    id ->
                        informers.lacks(
                            new Ref(kind.apiVersion(), id.kind(), id.namespace(), id.name())))
                .forEach(id -> synchronizer.observed(id, Synchronizer.GONE)));
  }

  private void observed(Ref ref, String fingerprint) {
    queue.add(ref, () -> synchronizer.observed(ResourceId.of(ref), fingerprint));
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
            checkpoint.save();
          } catch (ApiException e) {
            LOG.log(Level.WARNING, "cannot store the checkpoint: {0}", e.getMessage());
          }
        });
    Threads.finish(saving, Duration.ofSeconds(5));
  }
}
