package dev.pratique.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.pratique.AdmissionWebhook;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.Inbox;
import dev.pratique.kubernetes.internal.background.Outbox;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.StateStore;
import dev.pratique.kubernetes.internal.background.Workplace;
import dev.pratique.kubernetes.internal.background.change.ChangeReconciler;
import dev.pratique.kubernetes.internal.background.cleanup.Cleaner;
import dev.pratique.kubernetes.internal.background.report.Reporter;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Does what policies want done after admission: generating and synchronizing resources, mutating
 * existing ones, cleaning up on schedule, and writing PolicyReports.
 *
 * <p>Give it to the {@link AdmissionEndpoint} of every replica, and {@link #start} it on one. A
 * request that leaves work is stored as a Secret in the controller's namespace, where the leader
 * finds it, now or after a restart. The work is done only once the stored resource shows that the
 * request went through. Thread-safe.
 */
public final class Reconcilers implements Running {
  private static final Logger LOG = System.getLogger(Reconcilers.class.getName());

  private final Workplace place;
  private final boolean changes;
  private final boolean cleanup;
  private final boolean reports;
  private final Outbox outbox;
  private final Cluster cluster;

  private Reconcilers(Builder builder) {
    Connection connection = builder.cluster.connection();
    this.place =
        new Workplace(
            connection,
            builder.policies.policies(),
            new StateStore(connection.resources(), builder.exclusions.ownNamespace()),
            builder.exclusions.ofStoredResources(),
            builder.resync);
    this.cluster = builder.cluster;
    this.changes = builder.changes;
    this.cleanup = builder.cleanup;
    this.reports = builder.reports;
    this.outbox = new Outbox(place, rule -> RuleRoles.changesOthers(rule) ? changes : reports);
  }

  /** Returns a builder with every reconciler switched on. */
  public static Builder builder(Cluster cluster, PolicyWatcher policies, Exclusions exclusions) {
    return new Builder(cluster, policies, exclusions);
  }

  /**
   * Takes on what is left to do for a validating call, without waiting for the API server. An
   * {@link AdmissionEndpoint} calls this; it is for hosts that use an {@link AdmissionWebhook}.
   */
  public void followUp(byte[] review, AdmissionWebhook.Answer answer) {
    followUp(review, answer, rule -> true);
  }

  void followUp(byte[] review, AdmissionWebhook.Answer answer, Predicate<Rule> served) {
    try {
      outbox.offer(review, answer, served);
    } catch (RuntimeException e) {
      LOG.log(Level.ERROR, "cannot follow up on request " + answer.uid(), e);
    }
  }

  Cluster cluster() {
    return cluster;
  }

  /** Starts reconciling, first catching up with what was missed. Run it on one replica. */
  public Running start() {
    List<Running> parts = new ArrayList<>();
    List<Inbox.Worker> workers = new ArrayList<>();
    WorkQueue queue = new WorkQueue("reconciler");
    // Work that is cut short between a write and its record is done again by the next leader.
    parts.add(() -> queue.close(Duration.ofSeconds(10)));
    if (changes) {
      ChangeReconciler reconciler = new ChangeReconciler(place, queue);
      workers.add(reconciler);
      parts.add(reconciler::close);
    }
    if (reports) {
      Reporter reporter = new Reporter(place);
      workers.add(reporter);
      parts.add(reporter::close);
    }
    if (!workers.isEmpty()) {
      parts.add(new Inbox(place, queue, workers)::close);
    }
    if (cleanup) {
      parts.add(new Cleaner(place)::close);
    }
    return () -> parts.forEach(Running::close);
  }

  /**
   * Stores the requests that still wait for that. Call it after the server has stopped. It does not
   * stop what {@link #start} returned.
   */
  @Override
  public void close() {
    outbox.close();
  }

  /** Configures the reconcilers, alike on every replica. Not thread-safe. */
  public static final class Builder {
    private final Cluster cluster;
    private final PolicyWatcher policies;
    private final Exclusions exclusions;
    private Duration resync = Duration.ofHours(1);
    private boolean changes = true;
    private boolean cleanup = true;
    private boolean reports = true;

    private Builder(Cluster cluster, PolicyWatcher policies, Exclusions exclusions) {
      this.cluster = requireNonNull(cluster);
      this.policies = requireNonNull(policies);
      this.exclusions = requireNonNull(exclusions);
    }

    /** Says whether generate and mutate-existing rules are acted on. */
    public Builder changes(boolean on) {
      this.changes = on;
      return this;
    }

    /** Says whether cleanup and deleting policies are acted on. */
    public Builder cleanup(boolean on) {
      this.cleanup = on;
      return this;
    }

    /** Says whether PolicyReports are written. */
    public Builder reports(boolean on) {
      this.reports = on;
      return this;
    }

    /**
     * Sets how often all resources are scanned and synchronized again; hourly by default.
     *
     * @throws IllegalArgumentException if that is more often than once a second
     */
    public Builder resync(Duration period) {
      if (period.toSeconds() < 1) {
        throw new IllegalArgumentException("a resync takes a second or more, not " + period);
      }
      this.resync = period;
      return this;
    }

    /** Returns the reconcilers, which do nothing in the cluster until they are started. */
    public Reconcilers build() {
      return new Reconcilers(this);
    }
  }
}
