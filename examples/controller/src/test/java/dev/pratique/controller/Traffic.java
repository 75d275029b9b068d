package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Repeats actions on threads of their own, and keeps what goes wrong. */
final class Traffic implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  private final AtomicInteger rounds = new AtomicInteger();
  private volatile boolean stopped;

  Traffic repeat(int pauseMillis, Runnable action) {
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

  /** Stops, and checks that there was traffic and that none of it failed. */
  void assertFlawless() throws InterruptedException {
    close();
    assertThat(threads.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    assertThat(failures.stream().distinct().limit(5)).isEmpty();
    assertThat(rounds.get()).isGreaterThan(10);
  }

  @Override
  public void close() {
    stopped = true;
    threads.shutdown();
  }
}
