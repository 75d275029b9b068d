package dev.pratique.kubernetes.internal.background.handover;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.MemoryShare;
import dev.pratique.kubernetes.internal.background.Outlines;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.StateStore;
import dev.pratique.kubernetes.internal.background.ThrottledWarning;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.background.WriteTimes;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Sends the work of admitted requests on its way, from any replica, and never waits for the API
 * server to do so. The package's description has the design. Thread-safe.
 */
public final class Outbox implements AutoCloseable {
  private static final int BYTES_PER_SECRET = 2048;

  private final BackgroundContext context;
  private final Deliveries here;
  private final Backlog backlog;
  private final WorkQueue sending = new WorkQueue("outbox");
  private final MemoryShare unsent = MemoryShare.oneIn(16);
  private final ThrottledWarning dropped = new ThrottledWarning(Outbox.class);
  private volatile @Nullable Inbox inbox;

  /** Makes an outbox, which leaves to {@code here} what this replica does itself. */
  public Outbox(BackgroundContext context, Deliveries here) {
    this.context = context;
    this.here = here;
    this.backlog = new Backlog(context);
  }

  /** Says that this replica is the leader, or with null that it no longer is. */
  public void lead(@Nullable Inbox inbox) {
    this.inbox = inbox;
  }

  /**
   * Takes on a request.
   *
   * @param run the rules to run for it, and those to report on
   * @param noticed the rules for which the leader need only know of it
   */
  public void send(JsonNode review, Instant admittedAt, List<Rule> run, List<Rule> noticed) {
    Confirmation confirmation = Confirmation.of(review, context.catalog(), admittedAt);
    List<Rule> local = new ArrayList<>();
    List<Rule> remote = new ArrayList<>();
    List<Rule> told = new ArrayList<>(noticed);
    for (Rule rule : run) {
      if (!RuleRoles.changesOthers(rule)) {
        local.add(rule);
      } else if (!readsEarlierSecret(rule, review)) {
        remote.add(rule);
      } else {
        local.add(rule);
        boolean needsLedger =
            rule.background().synchronizes() && TriggerRequest.writesResource(review);
        (needsLedger ? remote : told).add(rule);
      }
    }
    if (!local.isEmpty()) {
      doHere(item(review, confirmation, local, List.of()));
    }
    if (remote.isEmpty() && told.isEmpty()) {
      return;
    }
    WorkItem item = item(Outlines.withoutSecrets(review), confirmation, remote, told);
    Inbox leader = inbox;
    if (leader == null || !leader.takeUnstored(item, traceOf(review, remote))) {
      store(item);
    }
  }

  private static boolean readsEarlierSecret(Rule rule, JsonNode review) {
    return Outlines.isSecret(review.at("/request/oldObject"))
        && (rule.background().readsOldObject() || !TriggerRequest.writesResource(review));
  }

  /** Returns the time of writing by which the request can be found again; 0 if it cannot. */
  private static long traceOf(JsonNode review, List<Rule> rules) {
    if (!TriggerRequest.writesResource(review)) {
      return 0;
    }
    JsonNode old = review.at("/request/oldObject");
    long written = WriteTimes.lastWritten(review.at("/request/object"));
    boolean shows =
        !old.isObject()
            || (written > WriteTimes.lastWritten(old)
                && rules.stream().noneMatch(RuleRoles::needsOldObject));
    return shows ? written : 0;
  }

  private static WorkItem item(
      JsonNode review, Confirmation confirmation, List<Rule> run, List<Rule> noticed) {
    return new WorkItem(
        Outlines.slim(review, run.stream().anyMatch(RuleRoles::needsOldObject)),
        confirmation,
        run.stream().filter(RuleRoles::changesOthers).map(RuleId::of).toList(),
        noticed.stream().map(RuleId::of).distinct().toList(),
        run.stream()
            .filter(rule -> !RuleRoles.changesOthers(rule))
            .map(rule -> PolicyId.of(rule.policy()))
            .distinct()
            .toList());
  }

  private void doHere(WorkItem item) {
    if (!here.add(item)) {
      dropped.log(
          "dropping the work for " + item.confirmation().resource() + ": too much is waiting");
    }
  }

  private void store(WorkItem item) {
    JsonNode secret =
        context.state().secret(WorkItem.TYPE, UUID.randomUUID().toString(), Trees.of(item));
    long size = StateStore.size(secret) + (long) BYTES_PER_SECRET;
    if (StateStore.fits(secret) && unsent.reserve(size)) {
      sending.add("storing " + Ref.of(secret), new Sending(secret, size));
    } else {
      doWithoutLeader(item);
    }
  }

  /** Runs those rules of an item that the leader will not catch up with, lest they run twice. */
  private void doWithoutLeader(WorkItem item) {
    String operation = item.review().at("/request/operation").asText();
    boolean subresource = !item.review().at("/request/subResource").asText("").isEmpty();
    List<RuleId> lost =
        item.changes().stream()
            .flatMap(id -> context.find(id).stream())
            .filter(
                rule ->
                    subresource
                        || !RuleRoles.canBeCaughtUp(rule)
                        || (operation.equals("UPDATE") && rule.background().readsOldObject()))
            .map(RuleId::of)
            .toList();
    dropped.log(
        "cannot store the work for "
            + item.confirmation().resource()
            + ": it is too large, or the leader is too far behind");
    if (!lost.isEmpty()) {
      doHere(new WorkItem(item.review(), item.confirmation(), lost, List.of(), List.of()));
    }
  }

  private final class Sending implements WorkQueue.Task {
    private final JsonNode secret;
    private final long size;

    Sending(JsonNode secret, long size) {
      this.secret = secret;
      this.size = size;
    }

    @Override
    public void run() {
      if (!backlog.add(secret)) {
        doWithoutLeader(WorkItem.read(StateStore.content(secret), context.catalog()));
      }
      unsent.release(size);
    }

    @Override
    public void abandon() {
      unsent.release(size);
    }
  }

  /** Stores what is still waiting, for five seconds at most. */
  @Override
  public void close() {
    if (!unsent.awaitEmpty(Deadline.after(Duration.ofSeconds(5)))) {
      System.getLogger(Outbox.class.getName())
          .log(Level.ERROR, "stopping with admitted requests that could not be stored");
    }
    sending.close();
  }
}
