package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Phase;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.Workplace;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs rules for new resources whose admission request never reached the leader: the replica was
 * killed just after answering, or none was up and the policy ignores failures.
 *
 * <p>A stored checkpoint says up to when all creations have been dealt with, and which later ones
 * have. Without it, a restart would bring back resources that their owners have since deleted.
 */
final class CatchUp {
  private static final String TYPE = "checkpoint";
  private static final String NAME = "triggers";

  /** How long the request gets to arrive by itself, with its user. */
  private static final Duration HEAD_START = Duration.ofSeconds(5);

  /** How far a watch, or the API server's clock, may be behind. */
  private static final Duration MARGIN = Duration.ofMinutes(1);

  /** The times are seconds since the epoch, and {@code done} has those of the creations. */
  record Checkpoint(long since, Map<String, Long> done) {}

  private record Followed(Rule rule, Set<ApiResource> kinds, Instant since) {}

  private final Workplace place;
  private final WorkQueue queue;
  private final RuleRunner runner;
  private final Map<String, Long> done = new ConcurrentHashMap<>();
  private final Map<String, Long> seen = new ConcurrentHashMap<>();
  private final Map<String, Long> waiting = new ConcurrentHashMap<>();
  private volatile @Nullable Map<RuleId, Followed> followed;
  private volatile long since = Long.MAX_VALUE;
  private Checkpoint saved = new Checkpoint(0, Map.of());

  CatchUp(Workplace place, WorkQueue queue, RuleRunner runner) {
    this.place = place;
    this.queue = queue;
    this.runner = runner;
  }

  void load() {
    Optional<JsonNode> stored = place.state().get(TYPE, NAME);
    if (stored.isPresent()) {
      saved = Trees.convert(stored.get(), Checkpoint.class);
      done.putAll(saved.done());
    }
    since = stored.isPresent() ? saved.since() : Instant.now().getEpochSecond();
  }

  /** Follows these rules from now on, and returns the kinds to watch for them. */
  Set<ApiResource> follow(List<Rule> rules) {
    Map<RuleId, Followed> before = followed;
    Map<RuleId, Followed> now = new HashMap<>();
    for (Rule rule : rules) {
      // A stored resource does not say who made it, so a rule that asks has to do without.
      if (rule.policy().appliesAtAdmission()
          && rule.policy().appliesInBackground()
          && !RuleRoles.mutatesWhatIsScanned(rule)) {
        Followed known = before == null ? null : before.get(RuleId.of(rule));
        Instant start =
            known != null
                ? known.since()
                : before != null
                    ? Instant.now()
                    : Trees.created(rule.policy().manifest().tree()).orElse(Instant.EPOCH);
        Set<ApiResource> kinds =
            RuleRoles.namedKinds(Stream.of(rule), place.connection().catalog());
        now.put(RuleId.of(rule), new Followed(rule, kinds, start));
      }
    }
    followed = now;
    return now.values().stream().flatMap(it -> it.kinds().stream()).collect(Collectors.toSet());
  }

  /** Looks at a resource when it is first seen. This runs on the watch's thread. */
  void changed(JsonNode resource) {
    Map<RuleId, Followed> rules = followed;
    Instant created = Trees.created(resource).orElse(Instant.EPOCH);
    if (rules == null
        || created.getEpochSecond() < since
        || seen.put(Trees.uid(resource) + resource.path("apiVersion"), created.getEpochSecond())
            != null) {
      return;
    }
    Ref ref = Ref.of(resource);
    rules.forEach(
        (id, rule) -> {
          if (created.isAfter(rule.since())
              && rule.kinds().stream().anyMatch(ref::hasKind)
              && !isDone(id, resource)
              && matches(rule.rule(), resource)) {
            expect(id, ref, Trees.uid(resource), created.getEpochSecond());
          }
        });
  }

  private boolean matches(Rule rule, JsonNode resource) {
    boolean generated = !Trees.label(resource, Desired.PREFIX + "policy-name").isEmpty();
    return !(generated && new RuleSettings(rule).skipsOwnWrites())
        && !place.excluded().test(resource)
        && !place.evaluate(rule, Phase.GENERATE, Request.create(resource)).isEmpty();
  }

  private void expect(RuleId id, Ref ref, String uid, long created) {
    String key = Generation.name(id, uid);
    Runnable work = runner.workOnStored(id, ref, uid);
    waiting.put(key, created);
    queue.add(
        "catching up with " + id + " for " + ref + " (" + uid + ")",
        HEAD_START,
        new WorkQueue.Task() {
          @Override
          public void run() {
            if (!done.containsKey(key)) {
              work.run();
              done.put(key, created);
            }
            abandon();
          }

          @Override
          public void abandon() {
            waiting.remove(key);
          }
        });
  }

  boolean isDone(RuleId rule, JsonNode resource) {
    return done.containsKey(Generation.name(rule, Trees.uid(resource)));
  }

  void markDone(RuleId rule, JsonNode resource) {
    long created = Trees.created(resource).orElse(Instant.EPOCH).getEpochSecond();
    done.put(Generation.name(rule, Trees.uid(resource)), created);
  }

  /** Stores the checkpoint if it has changed. It does not move on while a watch is yet to list. */
  synchronized void save(boolean watching) {
    if (since == Long.MAX_VALUE) {
      return;
    }
    if (watching) {
      long settled = Instant.now().minus(MARGIN).getEpochSecond();
      since = Math.max(since, waiting.values().stream().reduce(settled, Math::min));
    }
    seen.values().removeIf(created -> created < since);
    // Kept a while longer, for a request that is still on its way.
    done.values().removeIf(created -> created < since - MARGIN.toSeconds());
    Checkpoint now = new Checkpoint(since, Map.copyOf(done));
    if (!now.done().equals(saved.done()) || now.since() > saved.since() + MARGIN.toSeconds() / 2) {
      place.state().put(TYPE, NAME, Trees.of(now));
      saved = now;
    }
  }
}
