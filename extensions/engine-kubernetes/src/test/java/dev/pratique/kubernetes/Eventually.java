package dev.pratique.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Deadline;
import dev.pratique.kubernetes.internal.work.Threads;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for background threads. */
public final class Eventually {
  private Eventually() {}

  public static void holds(String what, BooleanSupplier condition) {
    Deadline deadline = Deadline.after(Duration.ofMinutes(1));
    while (!condition.getAsBoolean()) {
      assertThat(deadline.isExpired()).as("gave up waiting for " + what).isFalse();
      Threads.pause(Duration.ofMillis(10));
    }
  }
}
