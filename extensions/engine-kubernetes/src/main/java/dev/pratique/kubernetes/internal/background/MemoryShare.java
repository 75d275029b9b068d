package dev.pratique.kubernetes.internal.background;

import dev.pratique.Deadline;
import dev.pratique.kubernetes.internal.work.Threads;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A part of the heap, for work that waits. Thread-safe. */
public final class MemoryShare {
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  private MemoryShare(long limit) {
    this.limit = limit;
  }

  /** Returns one of this many equal parts of the heap. */
  public static MemoryShare oneIn(int parts) {
    return new MemoryShare(Runtime.getRuntime().maxMemory() / parts);
  }

  /** Reserves bytes, and returns whether there was room. */
  public boolean reserve(long bytes) {
    if (used.addAndGet(bytes) > limit) {
      release(bytes);
      return false;
    }
    return true;
  }

  public void release(long bytes) {
    used.addAndGet(-bytes);
  }

  /** Waits until all is released, and returns whether that was in time. */
  public boolean awaitEmpty(Deadline deadline) {
    while (used.get() > 0 && !deadline.isExpired() && !Thread.currentThread().isInterrupted()) {
      Threads.pause(Duration.ofMillis(20));
    }
    return used.get() == 0;
  }
}
