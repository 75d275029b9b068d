package dev.pratique;

import java.time.Duration;

/** The moment by which an answer is due, on the JVM's monotonic clock. Immutable. */
public final class Deadline {
  // Keeps the sum with System.nanoTime() from overflowing.
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private final long nanoTime;

  private Deadline(long nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** Returns the deadline that is this long from now. */
  public static Deadline after(Duration timeout) {
    long nanos =
        timeout.isNegative() ? 0 : (timeout.compareTo(LONGEST) > 0 ? LONGEST : timeout).toNanos();
    return new Deadline(System.nanoTime() + nanos);
  }

  /** Returns the time left; zero once the deadline has passed. */
  public Duration remaining() {
    return Duration.ofNanos(Math.max(0, nanoTime - System.nanoTime()));
  }

  /** Returns whether the deadline has passed. */
  public boolean isExpired() {
    return nanoTime - System.nanoTime() <= 0;
  }

  @Override
  public String toString() {
    return "deadline in " + remaining();
  }
}
