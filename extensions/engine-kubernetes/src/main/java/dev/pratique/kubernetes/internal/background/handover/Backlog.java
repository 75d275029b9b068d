package dev.pratique.kubernetes.internal.background.handover;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.StateStore;
import dev.pratique.kubernetes.internal.client.ApiException;
import java.time.Duration;
import java.time.Instant;

/**
 * The items that are stored for the leader, of which there may only be so many however long it is
 * away. Replicas do not see each other's writes, so each counts again after a number of its own.
 * For one thread.
 */
final class Backlog {
  static final int MOST_ITEMS = 1000;
  private static final long MOST_BYTES = 32 << 20;
  private static final int ITEMS_PER_COUNT = 100;
  private static final Duration PAUSE_WHEN_FULL = Duration.ofSeconds(5);

  private final BackgroundContext context;
  private int items;
  private long bytes;
  private int uncounted = ITEMS_PER_COUNT;
  private Instant counted = Instant.EPOCH;

  Backlog(BackgroundContext context) {
    this.context = context;
  }

  /** Stores the Secret of an item, and returns whether there was room for it. */
  boolean add(JsonNode secret) {
    if (uncounted >= ITEMS_PER_COUNT
        || (isFull() && (uncounted > 0 || context.now().isAfter(counted.plus(PAUSE_WHEN_FULL))))) {
      count();
    }
    if (isFull()) {
      return false;
    }
    try {
      context.resources().create(secret);
    } catch (ApiException e) {
      // An earlier attempt went through, but its answer was lost.
      if (!e.isConflict()) {
        throw e;
      }
    }
    note(secret);
    uncounted++;
    return true;
  }

  private boolean isFull() {
    return items >= MOST_ITEMS || bytes >= MOST_BYTES;
  }

  private void count() {
    // Stays due if the list fails.
    uncounted = ITEMS_PER_COUNT;
    items = 0;
    bytes = 0;
    context.state().forEachSecret(WorkItem.TYPE, this::note);
    uncounted = 0;
    counted = context.now();
  }

  private void note(JsonNode secret) {
    items++;
    bytes += StateStore.size(secret);
  }
}
