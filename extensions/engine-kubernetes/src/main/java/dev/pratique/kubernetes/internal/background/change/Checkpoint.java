package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.client.Trees;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How far the leader has come with the writes that set off rules: all before one time, and which
 * later ones. Without it, a restart would bring back resources that their owners have since
 * deleted. Times are seconds since the epoch. Thread-safe.
 */
final class Checkpoint {
  private static final String TYPE = "checkpoint";
  private static final String NAME = "triggers";

  /** How far a watch, or the API server's clock, may be behind. */
  private static final Duration MARGIN = Duration.ofMinutes(1);

  private record Stored(long since, Map<String, Long> done) {}

  private final BackgroundContext context;
  private final Map<String, Long> done = new ConcurrentHashMap<>();
  private volatile long since = Long.MAX_VALUE;
  private Stored saved = new Stored(0, Map.of());

  Checkpoint(BackgroundContext context) {
    this.context = context;
  }

  synchronized void load() {
    Optional<JsonNode> stored = context.state().get(TYPE, NAME);
    if (stored.isPresent()) {
      saved = Trees.convert(stored.get(), Stored.class);
      done.putAll(saved.done());
    }
    if (stored.isEmpty()) {
      // Stored before any work relies on it, or the next leader would start from its own time.
      Stored first = new Stored(context.now().getEpochSecond(), Map.of());
      context.state().put(TYPE, NAME, Trees.of(first));
      saved = first;
    }
    since = saved.since();
  }

  /** Returns the time before which all is dealt with. */
  long since() {
    return since;
  }

  /** Returns up to when a piece of work is done; before any time if it never was. */
  long doneUntil(String key) {
    return done.getOrDefault(key, Long.MIN_VALUE);
  }

  void markDone(String key, long time) {
    done.merge(key, time, Math::max);
  }

  /** Moves on as far as the watches allow, but not past work that is still to be done. */
  synchronized void advance(Collection<Long> unfinished) {
    long settled = context.now().minus(MARGIN).getEpochSecond();
    since = Math.max(since, unfinished.stream().reduce(settled, Math::min));
  }

  /** Stores the checkpoint if it has changed. */
  synchronized void save() {
    if (since == Long.MAX_VALUE) {
      return;
    }
    // Kept a while longer, for a request that is still on its way.
    done.values().removeIf(time -> time < since - MARGIN.toSeconds());
    Stored now = new Stored(since, Map.copyOf(done));
    if (!now.done().equals(saved.done()) || now.since() > saved.since() + MARGIN.toSeconds() / 2) {
      context.state().put(TYPE, NAME, Trees.of(now));
      saved = now;
    }
  }
}
