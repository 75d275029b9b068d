package dev.pratique.image.tuf;

import static java.util.Objects.requireNonNullElse;

import dev.pratique.Deadline;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.ref.WeakReference;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One repository's last good root, and the refreshes that keep it current. Thread-safe. */
final class FollowedRepository {
  private static final Logger LOG = System.getLogger(TufRoots.class.getName());
  private static final Duration RETRY = Duration.ofMinutes(1);

  /** How long a failure is the answer, before a request that has no root tries again. */
  private static final Duration FAILURE_LIFETIME = Duration.ofSeconds(5);

  private record State(String mirror, Optional<Instant> expiry, Optional<String> failure)
      implements TufRoots.Status {}

  private final Mirror mirror;
  private final DiskCache disk;
  private final Clock clock;
  private final Duration interval;

  // Only the one refresh that runs uses these two.
  private @Nullable String initialRoot;
  private Map<String, byte[]> files = Map.of();

  private Refresh.@Nullable Result good;
  private @Nullable String failure;
  private Deadline failureEnd = Deadline.after(Duration.ZERO);
  private boolean isRefreshing;
  private boolean isScheduled;
  private boolean isStopped;

  FollowedRepository(Mirror mirror, DiskCache disk, Clock clock, Duration interval) {
    this.mirror = mirror;
    this.disk = disk;
    this.clock = clock;
    this.interval = interval;
  }

  /** Returns the last good root at once, and waits only if there is none that has not expired. */
  synchronized Lookup<String> trustedRoot(Deadline deadline) {
    if (current().isEmpty() && failureEnd.isExpired()) {
      startRefresh();
    }
    try {
      while (current().isEmpty() && isRefreshing && !deadline.isExpired()) {
        wait(Math.max(1, deadline.remaining().toMillis()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    String reason =
        isRefreshing || failure == null ? "no answer by the deadline (limit: timeout)" : failure;
    return current()
        .map(Lookup::found)
        .orElseGet(() -> Lookup.failed(mirror.address() + ": " + reason));
  }

  synchronized TufRoots.Status status() {
    return new State(
        mirror.address(),
        Optional.ofNullable(good).map(Refresh.Result::expiry),
        Optional.ofNullable(failure));
  }

  synchronized void stop() {
    isStopped = true;
  }

  private Optional<String> current() {
    return Optional.ofNullable(good)
        .filter(root -> clock.instant().isBefore(root.expiry()))
        .map(Refresh.Result::trustedRoot);
  }

  private synchronized void startRefresh() {
    if (!isRefreshing) {
      isRefreshing = true;
      Thread thread = new Thread(this::refresh, "pratique-tuf");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void refresh() {
    String problem = "the refresh broke off";
    try {
      update();
      problem = null;
    } catch (IOException | RuntimeException e) {
      problem = requireNonNullElse(e.getMessage(), e.toString());

    } finally {
      finish(problem);
    }
  }

  private void update() throws IOException {
    if (initialRoot == null) {
      Mirror.requireAddress(mirror.address());
      initialRoot = mirror.initialRoot();
      files = disk.read(mirror.address(), initialRoot);
    }
    Refresh refresh = new Refresh(initialRoot);
    refresh.replay(files).ifPresent(this::serve);
    Refresh.Result fresh;
    try {
      fresh = refresh.from(mirror, clock);
    } finally {
      keep(initialRoot, refresh.verifiedFiles());
    }
    serve(fresh);
  }

  private void keep(String root, Map<String, byte[]> verified) {
    if (!verified.entrySet().stream()
        .allMatch(file -> Arrays.equals(file.getValue(), files.get(file.getKey())))) {
      files = verified;
      disk.write(mirror.address(), root, verified);
    }
  }

  private synchronized void serve(Refresh.Result root) {
    // Keeping the same text spares its users from comparing it for every image.
    if (!root.equals(good)) {
      good = root;
      notifyAll();
    }
  }

  private synchronized void finish(@Nullable String problem) {
    if (problem != null && !problem.equals(failure)) {
      LOG.log(Level.WARNING, "{0} cannot be refreshed: {1}", mirror.address(), problem);
    }
    failure = problem;
    failureEnd = Deadline.after(problem == null ? Duration.ZERO : FAILURE_LIFETIME);
    isRefreshing = false;
    notifyAll();
    if (!isScheduled) {
      isScheduled = true;
      schedule(
          new WeakReference<>(this),
          problem == null ? interval : Collections.min(List.of(interval, RETRY)));
    }
  }

  private synchronized void startScheduledRefresh() {
    isScheduled = false;
    if (!isStopped) {
      startRefresh();
    }
  }

  // The timer holds it weakly, so that the refreshes end with the last engine that needs them.
  private static void schedule(WeakReference<FollowedRepository> repository, Duration delay) {
    CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(
            () ->
                Optional.ofNullable(repository.get())
                    .ifPresent(FollowedRepository::startScheduledRefresh));
  }
}
