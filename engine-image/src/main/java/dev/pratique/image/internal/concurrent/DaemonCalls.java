package dev.pratique.image.internal.concurrent;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.ImageException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Runs calls that keep no deadline of their own, such as name lookups and the clouds' libraries.
 */
public final class DaemonCalls {
  private DaemonCalls() {}

  public static <T> CompletableFuture<T> start(Supplier<T> call) {
    return CompletableFuture.supplyAsync(
        call,
        task -> {
          Thread thread = new Thread(task, "pratique-image-lookup");
          thread.setDaemon(true);
          thread.start();
        });
  }

  /** Waits until the deadline, and leaves the call running if that comes first. */
  public static <T> T await(CompletableFuture<T> call, Deadline deadline) {
    try {
      return call.get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw unanswered(String.valueOf(e.getCause()));
    } catch (TimeoutException e) {
      throw ImageException.timeout();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unanswered("interrupted");
    }
  }
}
