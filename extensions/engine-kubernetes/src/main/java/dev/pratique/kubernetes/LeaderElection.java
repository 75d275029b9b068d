package dev.pratique.kubernetes;

import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on one replica at a time, chosen by a Lease. A replica that loses the Lease stops the
 * work and stands again, so it goes on answering admission requests. Thread-safe.
 */
public final class LeaderElection implements Running {
  private static final Logger LOG = System.getLogger(LeaderElection.class.getName());

  private final KubernetesClient client;
  private final LeaseLock lease;
  private final Duration leaseDuration;
  private final List<Supplier<Running>> jobs;

  // Only the queue's thread starts and stops things, until close() takes over from it.
  private final WorkQueue events = new WorkQueue("election");
  private final List<Running> running = new CopyOnWriteArrayList<>();
  private volatile @Nullable LeaderElector elector;
  private volatile CompletableFuture<?> candidacy = new CompletableFuture<>();
  private volatile boolean leading;

  private LeaderElection(
      KubernetesClient client, LeaseLock lease, Duration duration, List<Supplier<Running>> jobs) {
    this.client = client;
    this.lease = lease;
    this.leaseDuration = duration;
    this.jobs = List.copyOf(jobs);
  }

  /**
   * Stands for election, without waiting for the API server.
   *
   * @param leaseDuration how long the work rests after its replica dies; 15 seconds is usual
   * @param jobs each is started whenever this replica becomes the leader
   * @throws IllegalArgumentException if the duration is under a second
   */
  public static LeaderElection start(
      Cluster cluster,
      String namespace,
      String leaseName,
      Duration leaseDuration,
      List<Supplier<Running>> jobs) {
    if (leaseDuration.toSeconds() < 1) {
      throw new IllegalArgumentException("a lease lasts a second or more, not " + leaseDuration);
    }
    String identity = System.getenv().getOrDefault("HOSTNAME", "replica") + "_" + UUID.randomUUID();
    LeaseLock lease = new LeaseLock(namespace, leaseName, identity);
    LeaderElection election =
        new LeaderElection(cluster.connection().client(), lease, leaseDuration, jobs);
    election.events.add("standing for election", election::stand);
    return election;
  }

  /** Returns whether this replica runs the work now. */
  public boolean isLeader() {
    return leading;
  }

  private void stand() {
    stopJobs();
    LeaderElector candidate =
        client
            .leaderElector()
            .withConfig(
                new LeaderElectionConfigBuilder()
                    .withName(lease.describe())
                    .withLock(lease)
                    .withLeaseDuration(leaseDuration)
                    .withRenewDeadline(leaseDuration.multipliedBy(2).dividedBy(3))
                    .withRetryPeriod(leaseDuration.dividedBy(8))
                    .withLeaderCallbacks(
                        new LeaderCallbacks(
                            () -> events.add("leading", this::lead), () -> {}, leader -> {}))
                    .build())
            .build();
    elector = candidate;
    candidacy = candidate.start();
    var unused = candidacy.whenComplete((result, problem) -> lost());
  }

  private void lost() {
    events.add("leading", this::stopJobs);
    events.add("standing for election", leaseDuration.dividedBy(8), this::stand);
  }

  private void lead() {
    stopJobs();
    if (!candidacy.isDone()) {
      LOG.log(Level.INFO, "leading as {0}", lease.identity());
      jobs.forEach(job -> running.add(job.get()));
      leading = true;
    }
  }

  private void stopJobs() {
    if (leading) {
      LOG.log(Level.INFO, "no longer leading");
    }
    leading = false;
    running.forEach(Running::close);
    running.clear();
  }

  /** Stops the work, and then gives up the Lease so that another replica takes over at once. */
  @Override
  public void close() {
    events.close();
    boolean wasLeading = leading;
    stopJobs();
    candidacy.cancel(true);
    LeaderElector last = elector;
    if (wasLeading && last != null) {
      ExecutorService releasing = Executors.newSingleThreadExecutor(Threads.named("release"));
      Future<?> unused = releasing.submit(last::release);
      Threads.finish(releasing, Duration.ofSeconds(3));
    }
  }
}
