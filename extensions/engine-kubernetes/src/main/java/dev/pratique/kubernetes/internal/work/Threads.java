package dev.pratique.kubernetes.internal.work;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Starts and ends the extension's threads. */
public final class Threads {
  private Threads() {}

  /** Returns a maker of daemon threads. */
  public static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(task, "pratique-" + name);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Lets an executor finish its tasks, and interrupts them after the grace period. */
  public static void finish(ExecutorService executor, Duration grace) {
    executor.shutdown();
    try {
      if (!executor.awaitTermination(grace.toNanos(), TimeUnit.NANOSECONDS)) {
        executor.shutdownNow();
        executor.awaitTermination(1, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      executor.shutdownNow();
      Thread.currentThread().interrupt();
    }
  }

  /** Waits for a latch, and returns whether it opened in time. */
  public static boolean await(CountDownLatch latch, Duration timeout) {
    try {
      return latch.getCount() == 0 || latch.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Sleeps, unless the thread is interrupted. */
  public static void pause(Duration duration) {
    await(new CountDownLatch(1), duration);
  }
}
