package dev.pratique.kubernetes.internal.work;

import dev.pratique.Deadline;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One thread that runs tasks by key. A key waits at most once, and a task that throws is tried
 * again with growing pauses for about three minutes. Thread-safe.
 */
public final class WorkQueue implements AutoCloseable {
  private static final Logger LOG = System.getLogger(WorkQueue.class.getName());
  private static final int ATTEMPTS = 15;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  /** Work that can safely be repeated. */
  @FunctionalInterface
  public interface Task {
    void run();

    /** Is called after the last attempt has failed. */
    default void abandon() {}
  }

  private final ScheduledThreadPoolExecutor thread;
  private final Duration firstPause;
  private final Map<Object, Waiting> waiting = new HashMap<>();

  public WorkQueue(String name) {
    this(name, FIRST_PAUSE);
  }

  WorkQueue(String name, Duration firstPause) {
    this.thread = new ScheduledThreadPoolExecutor(1, Threads.named(name));
    this.thread.setRemoveOnCancelPolicy(true);
    this.firstPause = firstPause;
  }

  /** Runs a task, in place of one that waits under the same key. Logs name it by its key. */
  public void add(Object key, Task task) {
    add(key, Duration.ZERO, task);
  }

  /** Runs a task after a delay, or when one that waits under the same key was due if sooner. */
  public void add(Object key, Duration delay, Task task) {
    schedule(key, delay, task, 1);
  }

  /** Runs a task after each period, whether or not it failed the time before. */
  public synchronized void every(Object key, Duration period, Task task) {
    if (!thread.isShutdown()) {
      long nanos = period.toNanos();
      Future<?> unused =
          thread.scheduleWithFixedDelay(() -> add(key, task), nanos, nanos, TimeUnit.NANOSECONDS);
    }
  }

  private synchronized void schedule(Object key, Duration delay, Task task, int attempt) {
    Waiting earlier = waiting.get(key);
    if (thread.isShutdown() || (earlier != null && attempt > 1)) {
      return;
    }
    Duration wait = delay;
    if (earlier != null) {
      earlier.timer().cancel(false);
      wait = Collections.min(List.of(delay, earlier.due().remaining()));
    }
    Future<?> timer = thread.schedule(() -> run(key), wait.toNanos(), TimeUnit.NANOSECONDS);
    waiting.put(key, new Waiting(task, attempt, Deadline.after(wait), timer));
  }

  private synchronized @Nullable Waiting take(Object key) {
    return waiting.remove(key);
  }

  private void run(Object key) {
    Waiting next = take(key);
    if (next == null) {
      return;
    }
    try {
      next.task().run();
    } catch (RuntimeException e) {
      if (!thread.isShutdown()) {
        failed(key, next, e);
      }
    }
  }

  private void failed(Object key, Waiting work, RuntimeException cause) {
    if (work.attempt() == ATTEMPTS) {
      LOG.log(Level.ERROR, "giving up on " + key, cause);
      work.task().abandon();
      return;
    }
    // The first failures are mostly conflicts, which are nobody's concern.
    LOG.log(
        work.attempt() % 4 == 0 ? Level.WARNING : Level.DEBUG,
        "retrying {0}: {1}",
        key,
        Objects.requireNonNullElse(cause.getMessage(), cause));
    Duration pause = firstPause.multipliedBy(1L << (work.attempt() - 1));
    schedule(key, Collections.min(List.of(pause, LONGEST_PAUSE)), work.task(), work.attempt() + 1);
  }

  /** Drops what waits, and lets the running task finish unless it takes seconds. */
  @Override
  public void close() {
    close(Duration.ofSeconds(2));
  }

  /** Drops what waits, and interrupts the running task after the grace period. */
  public void close(Duration grace) {
    synchronized (this) {
      waiting.values().forEach(work -> work.timer().cancel(false));
      waiting.clear();
      thread.shutdown();
    }
    Threads.finish(thread, grace);
  }

  private record Waiting(Task task, int attempt, Deadline due, Future<?> timer) {}
}
