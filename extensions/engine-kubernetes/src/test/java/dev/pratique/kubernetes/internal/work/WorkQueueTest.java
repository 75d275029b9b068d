package dev.pratique.kubernetes.internal.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.kubernetes.Eventually;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
  private final WorkQueue queue = new WorkQueue("test", Duration.ofNanos(1));

  @AfterEach
  void stop() {
    queue.close();
  }

  @Test
  void aKeyWaitsOnceWithItsLatestTaskAndEarliestTime() {
    List<String> ran = new CopyOnWriteArrayList<>();

    queue.add("key", Duration.ofHours(1), () -> ran.add("first"));
    queue.add("key", () -> ran.add("second"));
    queue.add("other", () -> ran.add("other"));

    Eventually.holds("both", () -> ran.contains("other"));
    assertThat(ran).containsExactly("second", "other");
  }

  @Test
  void aFailingTaskIsRetriedAndInTheEndAbandoned() {
    AtomicInteger attempts = new AtomicInteger();
    AtomicBoolean abandoned = new AtomicBoolean();

    queue.add(
        "a task that this test makes fail",
        new WorkQueue.Task() {
          @Override
          public void run() {
            throw new IllegalStateException("attempt " + attempts.incrementAndGet());
          }

          @Override
          public void abandon() {
            abandoned.set(true);
          }
        });

    Eventually.holds("the end", abandoned::get);
    assertThat(attempts).hasValue(15);
  }
}
