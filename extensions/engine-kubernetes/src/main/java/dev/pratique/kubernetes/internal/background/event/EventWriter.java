package dev.pratique.kubernetes.internal.background.event;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.ThrottledWarning;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Writes Events at a steady rate, on a thread of its own. Adding one never waits: repeats are
 * counted, and what finds no room is dropped. Thread-safe.
 */
final class EventWriter implements AutoCloseable {
  static final int MOST_WAITING = 1000;

  /** So that one busy policy or resource leaves room for the others. */
  static final int MOST_WAITING_PER_SUBJECT = 100;

  /** Twenty a second. */
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** How long a repeat waits, so that a client in a retry loop costs few writes. */
  private static final Duration REPEAT_PAUSE = Duration.ofSeconds(10);

  private record Written(Ref ref, int count, Instant at) {}

  private final BackgroundContext context;
  private final WorkQueue queue = new WorkQueue("events");
  private final ThrottledWarning trouble = new ThrottledWarning(EventWriter.class);
  private final Map<Event, Integer> waiting = new LinkedHashMap<>();
  private final Multiset<JsonNode> subjects = HashMultiset.create();
  private final Cache<Event, Written> written =
      CacheBuilder.newBuilder().maximumSize(MOST_WAITING).build();
  private boolean writing;

  EventWriter(BackgroundContext context) {
    this.context = context;
  }

  synchronized void add(Event event) {
    if (!waiting.containsKey(event)) {
      if (waiting.size() >= MOST_WAITING
          || subjects.count(event.subject()) >= MOST_WAITING_PER_SUBJECT) {
        trouble.log("dropping an Event, since they come faster than they may be written");
        return;
      }
      subjects.add(event.subject());
    }
    waiting.merge(event, 1, Integer::sum);
    if (!writing) {
      writing = true;
      scheduleNext();
    }
  }

  private synchronized void scheduleNext() {
    writing = !waiting.isEmpty();
    if (writing) {
      queue.add("writing an Event", PAUSE, this::writeNext);
    }
  }

  private void writeNext() {
    try {
      takeDue().ifPresent(next -> write(next.getKey(), next.getValue()));
    } catch (RuntimeException e) {
      if (!(e instanceof ApiException refusal && isOfNoConcern(refusal))) {
        trouble.log("cannot write an Event: " + e.getMessage());
      }
    } finally {
      scheduleNext();
    }
  }

  /** The subject's namespace is going or gone. */
  private static boolean isOfNoConcern(ApiException refusal) {
    return refusal.isNamespaceTerminating() || refusal.isNotFound();
  }

  private synchronized Optional<Map.Entry<Event, Integer>> takeDue() {
    Instant settled = context.now().minus(REPEAT_PAUSE);
    for (Map.Entry<Event, Integer> entry : waiting.entrySet()) {
      Written earlier = written.getIfPresent(entry.getKey());
      if (earlier == null || !earlier.at().isAfter(settled)) {
        Map.Entry<Event, Integer> due = Map.entry(entry.getKey(), entry.getValue());
        waiting.remove(due.getKey());
        subjects.remove(due.getKey().subject());
        return Optional.of(due);
      }
    }
    return Optional.empty();
  }

  private void write(Event event, int count) {
    Instant now = context.now();
    Written earlier = written.getIfPresent(event);
    // The API server deletes an Event an hour after it was last written, unless told otherwise.
    if (earlier != null && context.resources().find(earlier.ref()).isPresent()) {
      ObjectNode patch = event.toResource(earlier.count() + count, now);
      context.resources().merge(earlier.ref(), "", patch.retain("count", "lastTimestamp"));
      written.put(event, new Written(earlier.ref(), earlier.count() + count, now));
    } else {
      JsonNode created = context.resources().create(event.toResource(count, now));
      written.put(event, new Written(Ref.of(created), count, now));
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
