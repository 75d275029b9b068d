package dev.pratique.kubernetes.internal.policy;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.pratique.Deadline;
import java.lang.System.Logger.Level;
import java.time.Duration;

/**
 * Bounds the documents that found no room and are remembered all the same, for their status.
 * Thread-safe.
 */
final class Refusals {
  private static final int MOST_IN_A_NAMESPACE = 100;
  private static final int MOST = 2_000;

  private final SetMultimap<String, PolicyId> remembered = HashMultimap.create();
  private Deadline quiet = Deadline.after(Duration.ZERO);

  /** Returns whether one more may be remembered. If not, the log says so once a minute. */
  synchronized boolean remember(PolicyId id, String reason) {
    if (remembered.size() < MOST && remembered.get(id.namespace()).size() < MOST_IN_A_NAMESPACE) {
      remembered.put(id.namespace(), id);
    }
    boolean isRemembered = remembered.containsEntry(id.namespace(), id);
    if (!isRemembered && quiet.isExpired()) {
      quiet = Deadline.after(Duration.ofMinutes(1));
      System.getLogger(Refusals.class.getName())
          .log(
              Level.ERROR,
              "{0} is not in force, and so many are not that it gets no status: {1}",
              id,
              reason);
    }
    return isRemembered;
  }

  synchronized void forget(PolicyId id) {
    remembered.remove(id.namespace(), id);
  }
}
