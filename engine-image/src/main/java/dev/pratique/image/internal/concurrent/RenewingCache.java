package dev.pratique.image.internal.concurrent;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.spi.Lookup;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Keeps answers for their lifetime, and renews one that is still in use before that ends, so that
 * no request waits for it. All who need a missing answer share one call. Thread-safe.
 */
public final class RenewingCache<T> {
  private static final Duration CALL_TIME = Duration.ofSeconds(20);
  private static final Duration FAILURE_LIFETIME = Duration.ofSeconds(2);

  private final Function<T, Duration> lifetime;
  private final LoadingCache<String, Slot> slots =
      CacheBuilder.newBuilder().maximumSize(1024).build(CacheLoader.from(() -> new Slot()));

  public RenewingCache(Function<T, Duration> lifetime) {
    this.lifetime = lifetime;
  }

  /**
   * Returns the answer under a key. The source is called on another thread, with its own deadline.
   */
  public Lookup<T> get(String key, Deadline deadline, Function<Deadline, Lookup<T>> source) {
    try {
      return DaemonCalls.await(slots.getUnchecked(key).get(source), deadline);
    } catch (ImageException e) {
      return Lookup.failed(e.getMessage());
    }
  }

  private final class Slot {
    private Lookup<T> answer = Lookup.absent();
    private Deadline renewal = Deadline.after(Duration.ZERO);
    private Deadline expiry = renewal;
    private Deadline callDeadline = renewal;
    private CompletableFuture<Lookup<T>> call = CompletableFuture.completedFuture(answer);

    synchronized CompletableFuture<Lookup<T>> get(Function<Deadline, Lookup<T>> source) {
      boolean isValid = !expiry.isExpired();
      if (renewal.isExpired() && (call.isDone() || callDeadline.isExpired())) {
        Deadline deadline = Deadline.after(CALL_TIME);
        callDeadline = deadline;
        call = DaemonCalls.start(() -> keep(ask(source, deadline)));
      }
      return isValid ? CompletableFuture.completedFuture(answer) : call;
    }

    private synchronized Lookup<T> keep(Lookup<T> fresh) {
      if (fresh.failure().isPresent() && !expiry.isExpired()) {
        renewal = Deadline.after(Collections.min(List.of(FAILURE_LIFETIME, expiry.remaining())));
        return answer;
      }
      Duration time = fresh.value().map(lifetime).orElse(FAILURE_LIFETIME);
      answer = fresh;
      renewal = Deadline.after(time.multipliedBy(3).dividedBy(4));
      expiry = Deadline.after(time);
      return fresh;
    }

    private Lookup<T> ask(Function<Deadline, Lookup<T>> source, Deadline deadline) {
      try {
        return source.apply(deadline);
      } catch (RuntimeException e) {
        return Lookup.failed(e.toString());
      }
    }
  }
}
