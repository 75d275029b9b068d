package dev.pratique.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.PolicyEngine;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.background.StateStore;
import dev.pratique.kubernetes.internal.background.WebhookConditions;
import dev.pratique.kubernetes.internal.background.change.ChangeReconciler;
import dev.pratique.kubernetes.internal.background.change.RuleRunner;
import dev.pratique.kubernetes.internal.background.cleanup.Cleaner;
import dev.pratique.kubernetes.internal.background.cleanup.Expirer;
import dev.pratique.kubernetes.internal.background.event.PolicyEvents;
import dev.pratique.kubernetes.internal.background.followup.FollowUps;
import dev.pratique.kubernetes.internal.background.handover.Deliveries;
import dev.pratique.kubernetes.internal.background.handover.Inbox;
import dev.pratique.kubernetes.internal.background.handover.Outbox;
import dev.pratique.kubernetes.internal.background.handover.Worker;
import dev.pratique.kubernetes.internal.background.report.ReportWriter;
import dev.pratique.kubernetes.internal.background.report.Reporter;
import dev.pratique.kubernetes.internal.background.report.RequestReports;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.OwnRequests;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Does what policies want done after admission: generating and synchronizing resources, mutating
 * existing ones, cleaning up, and writing PolicyReports and Events.
 *
 * <p>Give it to the {@link AdmissionEndpoint} of every replica, and {@link #start} it on one. The
 * work of a request is done only once the stored resource shows that the request went through. Work
 * that has to reach the leader, and outlive a restart, is stored as a Secret in the controller's
 * namespace. Thread-safe.
 */
public final class Reconcilers implements Running {
  private static final Logger LOG = System.getLogger(Reconcilers.class.getName());

  private final Cluster cluster;
  private final PolicyEngine engine;
  private final Exclusions exclusions;
  private final BackgroundContext context;
  private final boolean changes;
  private final boolean cleanup;
  private final PolicyEvents events;
  private final ReportWriter reportWriter;
  private final @Nullable RequestReports reports;
  private final WorkQueue localQueue = new WorkQueue("local");
  private final Deliveries localWork;
  private final Outbox outbox;
  private final FollowUps followUps;
  private final OwnRequests ownRequests;

  private Reconcilers(Builder builder) {
    Connection connection = builder.cluster.connection();
    this.cluster = builder.cluster;
    this.engine = builder.policies.engine();
    this.exclusions = builder.exclusions;

    this.context =
        new BackgroundContext(
            connection,
            builder.policies.policies(),
            new StateStore(connection.resources(), exclusions.ownNamespace()),
            (resource, rule) -> builder.exclusions.covers(resource, rule, connection.catalog()),
            (ref, labels) -> builder.exclusions.isSelected(ref, labels, connection.resources()),
            new WebhookConditions(engine, () -> builder.exclusions.configured().matchConditions()),
            () -> builder.exclusions.isKnown(Duration.ZERO),
            builder.resync,
            builder.clock);
    this.ownRequests = new OwnRequests(connection.api());
    this.changes = builder.changes;
    this.cleanup = builder.cleanup;
    this.events =
        new PolicyEvents(context, builder.events, key -> builder.exclusions.configured().get(key));
    this.reportWriter = new ReportWriter(context, events);
    this.reports = builder.reports ? new RequestReports(context, reportWriter, localQueue) : null;
    this.localWork =
        new Deliveries(context, localQueue, workers(new RuleRunner(context, this::ran)));
    this.outbox = new Outbox(context, localWork);
    this.followUps = new FollowUps(context, changes, reports, events, outbox);
  }

  /** Returns a builder with every reconciler switched on. */
  public static Builder builder(Cluster cluster, PolicyWatcher policies, Exclusions exclusions) {
    return new Builder(cluster, policies, exclusions);
  }

  private List<Worker> workers(@Nullable Worker changer) {
    return Stream.<Worker>concat(Stream.ofNullable(changer), Stream.ofNullable(reports)).toList();
  }

  private void ran(RuleRun run) {
    events.ran(run);
    if (reports != null) {
      reports.ran(run);
    }
  }

  /**
   * Takes on what is left to do for a validating call, without waiting for the API server. An
   * {@link AdmissionEndpoint} calls this; it is for hosts that use an {@link AdmissionWebhook}.
   */
  public void followUp(byte[] review, AdmissionWebhook.Answer answer) {
    followUp(review, answer, rule -> true);
  }

  void followUp(byte[] review, AdmissionWebhook.Answer answer, Predicate<Rule> served) {
    safely(answer, () -> followUps.afterValidation(review, answer, served));
  }

  /** Does as {@link #followUp} for a mutating call, whose results go into Events and reports. */
  @Incubating
  public void followUpMutation(AdmissionWebhook.Answer answer) {
    safely(answer, () -> followUps.afterMutation(answer));
  }

  private static void safely(AdmissionWebhook.Answer answer, Runnable followUp) {
    try {
      followUp.run();
    } catch (RuntimeException e) {
      LOG.log(Level.ERROR, "cannot follow up on request " + answer.uid(), e);
    }
  }

  /**
   * Returns whether the reconcilers write as this user. An {@link AdmissionEndpoint} asks this; it
   * is for a host's own {@link AdmissionWebhook.Builder#generatingUser}.
   */
  @Incubating
  public boolean writeAs(String user) {
    return ownRequests.isOwnUser(user);
  }

  Cluster cluster() {
    return cluster;
  }

  /** Starts reconciling, first catching up with what was missed. Run it on one replica. */
  public Running start() {
    List<Running> parts = new ArrayList<>();
    WorkQueue queue = new WorkQueue("reconciler");
    parts.add(() -> outbox.lead(null));
    ChangeReconciler changer = changes ? new ChangeReconciler(context, queue, this::ran) : null;
    if (changer != null || reports != null) {
      Inbox inbox = new Inbox(context, queue, workers(changer));
      outbox.lead(inbox);
      parts.add(inbox::close);
    }
    // Work that is cut short between a write and its record is done again by the next leader.
    parts.add(() -> queue.close(Duration.ofSeconds(10)));
    if (changer != null) {
      parts.add(changer::close);
    }
    if (reports != null) {
      parts.add(new Reporter(context, reportWriter, engine)::close);
    }
    if (cleanup) {
      parts.add(new Cleaner(context, events)::close);
      parts.add(
          new Expirer(context, it -> exclusions.covers(it, null, cluster.connection().catalog()))
              ::close);
    }
    return () -> parts.forEach(Running::close);
  }

  /**
   * Finishes or stores the work that still waits, for some seconds at most. Call it after the
   * server has stopped. It does not stop what {@link #start} returned.
   */
  @Override
  public void close() {
    followUps.close();
    outbox.close();
    localWork.awaitDone(Deadline.after(Duration.ofSeconds(2)));
    localQueue.close();
    events.close();
  }

  /** Configures the reconcilers, alike on every replica. Not thread-safe. */
  public static final class Builder {
    private final Cluster cluster;
    private final PolicyWatcher policies;
    private final Exclusions exclusions;
    private Duration resync = Duration.ofHours(1);
    private Clock clock = Clock.systemUTC();
    private boolean changes = true;
    private boolean cleanup = true;
    private boolean reports = true;
    private boolean events = true;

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

    /** Says whether cleanup and deleting policies, and the time-to-live label, are acted on. */
    public Builder cleanup(boolean on) {
      this.cleanup = on;
      return this;
    }

    /** Says whether PolicyReports are written. */
    public Builder reports(boolean on) {
      this.reports = on;
      return this;
    }

    /** Says whether Kubernetes Events are written. */
    public Builder events(boolean on) {
      this.events = on;
      return this;
    }

    /** Sets the clock for schedules, times to live and timestamps; the system's by default. */
    @Incubating
    public Builder clock(Clock clock) {
      this.clock = requireNonNull(clock);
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

    /** Returns the reconcilers. Until they are started, they act only on requests given to them. */
    public Reconcilers build() {
      return new Reconcilers(this);
    }
  }
}
