package dev.pratique.kubernetes.internal.background;

import dev.pratique.Deadline;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;

/**
 * Logs a warning at most once a minute, for trouble that repeats with each request. Thread-safe.
 */
public final class ThrottledWarning {
  private final Logger log;
  private Deadline quiet = Deadline.after(Duration.ZERO);
  private long unlogged;

  public ThrottledWarning(Class<?> owner) {
    this.log = System.getLogger(owner.getName());
  }

  public synchronized void log(String message) {
    if (!quiet.isExpired()) {
      unlogged++;
      return;
    }
    log.log(Level.WARNING, message + (unlogged == 0 ? "" : " (and " + unlogged + " like it)"));
    unlogged = 0;
    quiet = Deadline.after(Duration.ofMinutes(1));
  }
}
