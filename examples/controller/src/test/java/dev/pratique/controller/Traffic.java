package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Repeats actions on threads of their own, and keeps what goes wrong. */
final class Traffic implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  private final List<AtomicInteger> roundsOfEach = new CopyOnWriteArrayList<>();
  private volatile boolean stopped;

  Traffic repeat(int pauseMillis, Runnable action) {
    AtomicInteger rounds = new AtomicInteger();
    roundsOfEach.add(rounds);
    threads.execute(
        () -> {
          while (!stopped) {
            try {
              action.run();
              rounds.incrementAndGet();
            } catch (RuntimeException | AssertionError e) {
              failures.add(e.toString());
            }
            Replica.pause(pauseMillis);
          }
        });
    return this;
  }

  /** Waits until each action has succeeded a few more times, or any has failed. */
  void awaitFlowing() {
    Deadline deadline = Deadline.after(Duration.ofMinutes(2));
    roundsOfEach.forEach(rounds -> rounds.set(0));
    while (failures.isEmpty() && roundsOfEach.stream().anyMatch(rounds -> rounds.get() < 3)) {
      assertThat(deadline.isExpired()).as("gave up waiting for traffic").isFalse();
      Replica.pause(50);
    }
  }

  /** Stops, and checks that there was traffic to the end and that none of it failed. */
  void assertFlawless() throws InterruptedException {
    awaitFlowing();
    close();
    assertThat(threads.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    assertThat(failures.stream().distinct().limit(5)).isEmpty();
  }

  @Override
  public void close() {
    stopped = true;
    threads.shutdown();
  }
}
