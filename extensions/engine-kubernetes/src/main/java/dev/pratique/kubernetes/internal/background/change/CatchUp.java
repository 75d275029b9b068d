package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Operation;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.MemoryShare;
import dev.pratique.kubernetes.internal.background.NamespaceBoundary;
import dev.pratique.kubernetes.internal.background.Results;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.background.WriteTimes;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs rules for writes whose admission request never reached the leader: the replica was killed
 * just after answering, none was up and the policy ignores failures, or the work was never stored
 * because it can be found this way.
 *
 * <h2>Design</h2>
 *
 * <p>The leader watches the kinds that rules name, and a stored resource says when it was created
 * and last written ({@link WriteTimes}). A write later than the {@link Checkpoint} and than the
 * rule, which the checkpoint does not list as done, is <i>expected</i>: its request gets a head
 * start to arrive by itself, and failing that the rule runs for a made-up request with no user. A
 * new leader's first list replays everything, so an outage needs no case of its own.
 *
 * <p>A rule need not be idempotent, so a write must not get both runs. Whichever starts first
 * leaves a mark that the other looks for: a request marks the write that it saw, and catching up
 * marks the moment at which it read the resource, which covers every request admitted before. Both
 * run on one queue. The marks are part of the checkpoint once the work has succeeded.
 *
 * <p>Some things cannot be known afterwards, and are not guessed: the user, the old object of an
 * update, a second update within one second, and a deletion that no watch saw.
 */
final class CatchUp {
  /** How long the request gets to arrive by itself, with its user. */
  private static final Duration HEAD_START = Duration.ofSeconds(5);

  private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

  /**
   * A stored request takes two turns on the queue, to be opened and to be delivered. Time alone
   * would let catching up overtake one that has come but waits behind other work.
   */
  private static final int TURNS_OF_A_REQUEST = 2;

  /** Suffixes of a generation's name in the checkpoint; the name alone stands for its writes. */
  private static final String CAUGHT_UP = "+";

  private static final String DELETED = "-";

  private record Followed(Rule rule, Set<ApiResource> kinds, long since) {
    boolean covers(Ref ref) {
      return kinds.stream().anyMatch(ref::hasKind);
    }
  }

  private final BackgroundContext context;
  private final WorkQueue queue;
  private final RuleRunner runner;
  private final Checkpoint checkpoint;
  private final MemoryShare deletedResources = MemoryShare.oneIn(32);

  /** The last write that was looked at, for each recently written resource. */
  private final Map<String, Long> seen = new ConcurrentHashMap<>();

  /** The times of the expected writes, by their task. */
  private final Map<Object, Long> waiting = new ConcurrentHashMap<>();

  /** Marks of work that has begun, and may be in the middle of its retries. */
  private final Cache<String, Long> begun =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(5)).build();

  private volatile @Nullable Map<RuleId, Followed> followed;

  CatchUp(BackgroundContext context, WorkQueue queue, RuleRunner runner, Checkpoint checkpoint) {
    this.context = context;
    this.queue = queue;
    this.runner = runner;
    this.checkpoint = checkpoint;
  }

  /** Follows these rules from now on, and returns the kinds to watch for them. */
  Set<ApiResource> follow(List<Rule> rules) {
    Map<RuleId, Followed> before = followed;
    Map<RuleId, Followed> now = new HashMap<>();
    for (Rule rule : rules) {
      if (RuleRoles.canBeCaughtUp(rule)) {
        Followed known = before == null ? null : before.get(RuleId.of(rule));
        Instant start =
            before == null ? rule.policy().createdAt().orElse(Instant.EPOCH) : context.now();
        Set<ApiResource> kinds = RuleRoles.namedKinds(Stream.of(rule), context.catalog());
        long since = known == null ? start.getEpochSecond() : known.since();
        now.put(RuleId.of(rule), new Followed(rule, kinds, since));
      }
    }
    followed = now;
    return now.values().stream().flatMap(it -> it.kinds().stream()).collect(Collectors.toSet());
  }

  /** Returns whether a write at this time would be expected, by this leader or the next. */
  boolean wouldFind(RuleId id, Ref ref, long written) {
    Followed rule = rules().get(id);
    return rule != null
        && rule.covers(ref)
        && !context.webhookConditions().areSet()
        && written > Math.max(rule.since(), checkpoint.since());
  }

  private Map<RuleId, Followed> rules() {
    return Objects.requireNonNullElse(followed, Map.of());
  }

  /** Looks at a resource that a watch has seen. This runs on the watch's thread. */
  void changed(JsonNode resource) {
    long created = WriteTimes.created(resource);
    long written = WriteTimes.lastWritten(resource);
    if (written < checkpoint.since() || Trees.isTerminating(resource)) {
      return;
    }
    Long earlier = seen.put(Trees.uid(resource) + resource.path("apiVersion"), written);
    if (earlier != null && earlier >= written) {
      return;
    }
    boolean isNew = earlier == null && created >= checkpoint.since();
    for (Followed rule : rulesFor(resource)) {
      String name = Generation.name(RuleId.of(rule.rule()), Trees.uid(resource));
      if (isNew && created > rule.since() && isOpen(name, created)) {
        expectWrite(rule.rule(), Operation.CREATE, resource, created);
      }
      if (written > Math.max(created, rule.since())
          && isOpen(name, written)
          && !rule.rule().background().readsOldObject()) {
        expectWrite(rule.rule(), Operation.UPDATE, resource, written);
      }
    }
  }

  /** Looks at a resource whose deletion a watch has seen. This runs on the watch's thread. */
  void deleted(JsonNode resource) {
    long requested = WriteTimes.deletionRequested(resource).orElse(context.now().getEpochSecond());
    TriggerRequest deletion = TriggerRequest.madeUp(Operation.DELETE, resource);
    for (Followed rule : rulesFor(resource)) {
      RuleId id = RuleId.of(rule.rule());
      String key = Generation.name(id, Trees.uid(resource)) + DELETED;
      if (requested > Math.max(rule.since(), checkpoint.since())
          && isOpen(key, 0)
          && applies(rule.rule(), deletion)) {
        long bytes = Trees.heapSize(resource);
        if (deletedResources.reserve(bytes)) {
          Consumer<TriggerRequest> work = runner.work(id);
          new Expected(id, resource, key, requested, 0, () -> work.accept(deletion), bytes).start();
        }
      }
    }
  }

  private List<Followed> rulesFor(JsonNode resource) {
    Ref ref = Ref.of(resource);
    return rules().values().stream().filter(rule -> rule.covers(ref)).toList();
  }

  private boolean isOpen(String key, long time) {
    return Math.max(checkpoint.doneUntil(key), begun.asMap().getOrDefault(key, -1L)) < time;
  }

  private boolean applies(Rule rule, TriggerRequest trigger) {
    JsonNode resource = trigger.resource();
    boolean ownCreation =
        trigger.operation() == Operation.CREATE && NamespaceBoundary.isGenerated(resource);
    return !(ownCreation && rule.background().skipsOwnRequests())
        && !context.excludes(resource, rule)
        && context.webhookConditions().areMetBy(trigger)
        && Results.anyRan(context.probe(rule, trigger.request()));
  }

  private void expectWrite(Rule rule, Operation operation, JsonNode resource, long time) {
    if (applies(rule, TriggerRequest.madeUp(operation, resource))) {
      RuleId id = RuleId.of(rule);
      String key = Generation.name(id, Trees.uid(resource));
      Runnable work =
          runner.workOnStored(
              id,
              Ref.of(resource),
              Trees.uid(resource),
              stored -> TriggerRequest.madeUp(operation, stored));
      new Expected(id, resource, key, time, time, work, 0).start();
    }
  }

  /** A request that the operator's selectors keep from the webhooks has not been lost. */
  private Runnable unlessKeptFromWebhooks(JsonNode resource, Runnable work) {
    Ref ref = Ref.of(resource);
    JsonNode labels = resource.at("/metadata/labels");
    return () -> {
      if (context.reachesWebhooks().test(ref, labels)) {
        work.run();
      }
    };
  }

  /** A write whose rule runs after the head start, unless its request has come by then. */
  private final class Expected implements WorkQueue.Task {
    private final String title;
    private final String key;
    private final long time;
    private final long openAt;
    private final Runnable work;
    private final long heldBytes;
    private final Instant due = context.now().plus(HEAD_START);
    private int turnsLeft = TURNS_OF_A_REQUEST;
    private long startedAt;

    Expected(
        RuleId rule,
        JsonNode resource,
        String key,
        long time,
        long openAt,
        Runnable work,
        long heldBytes) {
      this.title = "catching up with " + rule + " for " + Ref.of(resource);
      this.key = key;
      this.time = time;
      this.openAt = openAt;
      this.work = unlessKeptFromWebhooks(resource, work);
      this.heldBytes = heldBytes;
    }

    void start() {
      waiting.put(this, time);
      queue.add(this, LOOK_AGAIN, this);
    }

    @Override
    public void run() {
      if (startedAt != 0 || isOpen(key, openAt)) {
        if (context.now().isBefore(due)) {
          queue.add(this, LOOK_AGAIN, this);
          return;
        }
        if (turnsLeft > 0) {
          turnsLeft--;
          queue.add(this, this);
          return;
        }
        startedAt = context.now().getEpochSecond();
        begun.asMap().merge(key, time, Math::max);
        begun.put(key + CAUGHT_UP, startedAt);
        work.run();
        checkpoint.markDone(key, time);
        checkpoint.markDone(key + CAUGHT_UP, startedAt);
      }
      abandon();
    }

    @Override
    public void abandon() {
      waiting.remove(this);
      deletedResources.release(heldBytes);
    }

    @Override
    public String toString() {
      return title;
    }
  }

  /** Does the work of a request that has arrived, unless catching up has got there first. */
  void arrived(RuleId rule, TriggerRequest trigger, Instant admittedAt, Runnable work) {
    boolean deletes = trigger.operation() == Operation.DELETE;
    if (!rules().containsKey(rule) || !(deletes || trigger.lasts())) {
      work.run();
      return;
    }
    JsonNode resource = trigger.resource();
    String key = Generation.name(rule, Trees.uid(resource)) + (deletes ? DELETED : "");
    boolean creates = trigger.operation() == Operation.CREATE;
    if (!isOpen(key + CAUGHT_UP, admittedAt.getEpochSecond() + 1)
        || (creates
            && checkpoint.doneUntil(key) == WriteTimes.created(resource)
            && isRepeat(key))) {
      return;
    }
    long time =
        deletes
            ? context.now().getEpochSecond()
            : creates ? WriteTimes.created(resource) : WriteTimes.lastWritten(resource);
    begun.asMap().merge(key, time, Math::max);
    work.run();
    checkpoint.markDone(key, time);
  }

  /** Only an earlier leader's mark shows a repeat: an update in the same second leaves one too. */
  private boolean isRepeat(String key) {
    return begun.getIfPresent(key) == null;
  }

  /** Stores the checkpoint. It does not move on while a watch may be behind. */
  void save(boolean watchesAreCurrent) {
    if (watchesAreCurrent) {
      checkpoint.advance(waiting.values());
    }
    seen.values().removeIf(written -> written < checkpoint.since());
    checkpoint.save();
  }
}
