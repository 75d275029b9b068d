package dev.pratique.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.election.TimedLease;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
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
 * work and stands again, so it goes on answering admission requests.
 *
 * <pre>{@code
 * LeaderElection election = LeaderElection.builder(cluster, "pratique").job(reconcilers::start).start();
 * }</pre>
 *
 * <p>The work stops once two thirds of the Lease have passed without a renewal. The clocks of the
 * replicas have to agree to within the last third. Thread-safe.
 */
public final class LeaderElection implements Running {
  private static final Logger LOG = System.getLogger(LeaderElection.class.getName());

  private final KubernetesClient client;
  private final TimedLease lease;
  private final Duration leaseDuration;
  private final List<Supplier<Running>> jobs;

  // Only the queue's thread starts and stops things, until close() takes over from it.
  private final WorkQueue events = new WorkQueue("election");
  private final List<Running> running = new CopyOnWriteArrayList<>();
  private volatile @Nullable LeaderElector elector;
  private volatile CompletableFuture<?> candidacy = new CompletableFuture<>();
  private volatile boolean leading;

  private LeaderElection(Builder builder) {
    String identity = System.getenv().getOrDefault("HOSTNAME", "replica") + "_" + UUID.randomUUID();
    this.client = builder.cluster.connection().client();
    this.leaseDuration = builder.leaseDuration;
    this.lease = new TimedLease(builder.namespace, builder.leaseName, identity, renewWithin());
    this.jobs = List.copyOf(builder.jobs);
  }

  /**
   * Returns a builder for an election whose Lease is in this namespace.
   *
   * @throws IllegalArgumentException if no namespace can have that name
   */
  public static Builder builder(Cluster cluster, String namespace) {
    return new Builder(cluster, namespace);
  }

  private Duration renewWithin() {
    return leaseDuration.multipliedBy(2).dividedBy(3);
  }

  private Duration retryPeriod() {
    return leaseDuration.dividedBy(8);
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
                    .withRenewDeadline(renewWithin())
                    .withRetryPeriod(retryPeriod())
                    .withLeaderCallbacks(
                        new LeaderCallbacks(
                            () -> events.add("leading", this::followLease), () -> {}, leader -> {}))
                    .build())
            .build();
    elector = candidate;
    candidacy = candidate.start();
    var unused = candidacy.whenComplete((result, problem) -> lost());
  }

  private void lost() {
    lease.markLost();
    events.add("leading", this::followLease);
    events.add("standing for election", retryPeriod(), this::stand);
  }

  private void followLease() {
    if (candidacy.isDone() || !lease.isHeld()) {
      stopJobs();
    } else if (!leading) {
      // Those of an attempt in which a later one failed to start.
      stopJobs();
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
    stopJobs();
    // Both steps wait for a renewal that is under way, and that may hang.
    ExecutorService releasing = Executors.newSingleThreadExecutor(Threads.named("release"));
    Future<?> unused = releasing.submit(this::release);
    Threads.finish(releasing, Duration.ofSeconds(3));
  }

  private void release() {
    boolean held = lease.isHeld();
    candidacy.cancel(true);
    LeaderElector last = elector;
    if (held && last != null) {
      last.release();
    }
  }

  /** Configures an election, alike on every replica. Not thread-safe. */
  public static final class Builder {
    private final Cluster cluster;
    private final String namespace;
    private final List<Supplier<Running>> jobs = new ArrayList<>();
    private String leaseName = "pratique";
    private Duration leaseDuration = Duration.ofSeconds(15);

    private Builder(Cluster cluster, String namespace) {
      this.cluster = requireNonNull(cluster);
      this.namespace = ResourceNames.requireDnsLabel("namespace", namespace);
    }

    /**
     * Names the Lease; the default is {@code pratique}.
     *
     * @throws IllegalArgumentException if no Lease can have that name
     */
    public Builder leaseName(String name) {
      this.leaseName = ResourceNames.requireDnsName("Lease", name);
      return this;
    }

    /**
     * Sets how long the work rests after its replica dies; 15 seconds by default.
     *
     * @throws IllegalArgumentException if that is under a second
     */
    public Builder leaseDuration(Duration duration) {
      if (duration.toSeconds() < 1) {
        throw new IllegalArgumentException("a lease lasts a second or more, not " + duration);
      }
      // A Lease stores whole seconds, and the others go by what is stored.
      this.leaseDuration = Duration.ofSeconds(duration.toSeconds());
      return this;
    }

    /** Adds work that is started whenever this replica becomes the leader, and closed after. */
    public Builder job(Supplier<Running> job) {
      jobs.add(requireNonNull(job));
      return this;
    }

    /** Stands for election, without waiting for the API server. */
    public LeaderElection start() {
      LeaderElection election = new LeaderElection(this);
      election.events.add("standing for election", election::stand);
      election.events.every("leading", election.retryPeriod(), election::followLease);
      return election;
    }
  }
}
