package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.Operation;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.Status;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Passes admitted requests to the leader, from any replica, by storing them. This happens off the
 * request's thread, so an answer never waits for the API server. Thread-safe.
 */
public final class Outbox implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Outbox.class.getName());
  private static final int LARGEST_TO_QUEUE = 64 << 10;
  private static final long MOST_UNSENT_BYTES = Runtime.getRuntime().maxMemory() / 16;

  private final Workplace place;
  private final Predicate<Rule> wanted;
  private final ThreadPoolExecutor sifting =
      new ThreadPoolExecutor(
          2, 2, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(64), Threads.named("follow-up"));
  private final WorkQueue sending = new WorkQueue("outbox");
  private final AtomicLong unsentBytes = new AtomicLong();
  private volatile @Nullable Candidates candidates;

  /** The rules of one policy set that can leave work. */
  private record Candidates(PolicySet policies, List<Rule> rules) {}

  public Outbox(Workplace place, Predicate<Rule> wanted) {
    this.place = place;
    this.wanted = wanted;
  }

  public void offer(byte[] review, AdmissionWebhook.Answer answer, Predicate<Rule> served) {
    Decision decision = answer.decision().orElse(null);
    if (decision == null || !answer.allowed() || decision.request().isDryRun()) {
      return;
    }
    List<Rule> rules = new ArrayList<>();
    for (Rule rule : candidates()) {
      if (mayMatch(rule, decision.request()) && served.test(rule)) {
        rules.add(rule);
      }
    }
    if (rules.isEmpty()) {
      return;
    }
    long now = Instant.now().toEpochMilli();
    if (review.length > LARGEST_TO_QUEUE
        || !sift(() -> send(review, now, matched(rules, decision, answer)))) {
      // Rather than wait or drop it, leave it to the leader to find out which rules match.
      send(review, now, rules);
    }
  }

  private boolean sift(Runnable task) {
    try {
      sifting.execute(task);
      return true;
    } catch (RejectedExecutionException full) {
      return false;
    }
  }

  private List<Rule> candidates() {
    PolicySet current = place.policies().current();
    Candidates known = candidates;
    if (known == null || !known.policies().equals(current)) {
      List<Rule> rules =
          current.policies().stream()
              .filter(Policy::appliesAtAdmission)
              .flatMap(policy -> policy.rules().stream())
              .filter(rule -> RuleRoles.changesOthers(rule) || RuleRoles.escapesScans(rule))
              .filter(rule -> wanted.test(rule) && !RuleRoles.mutatesWhatIsScanned(rule))
              .toList();
      known = new Candidates(current, rules);
      candidates = known;
    }
    return known.rules();
  }

  private boolean mayMatch(Rule rule, Request request) {
    // A subresource has another kind than its parent, and like a deletion it gets no report.
    if (!request.subresource().isEmpty()) {
      return RuleRoles.changesOthers(rule);
    }
    Optional<ApiResource> kind =
        place.connection().catalog().find(request.apiVersion(), request.kind());
    return (RuleRoles.changesOthers(rule) || getsReport(request))
        && rule.triggers().stream()
            .anyMatch(
                it ->
                    Wildcard.matches(it.kind(), request.kind())
                        && (kind.isEmpty()
                            || Wildcard.matches(it.resource(), kind.get().plural())));
  }

  private boolean getsReport(Request request) {
    return request.operation() != Operation.DELETE
        && place.servesReportsIn(Trees.metadata(request.resource(), "namespace"));
  }

  private static List<Rule> matched(
      List<Rule> rules, Decision decision, AdmissionWebhook.Answer answer) {
    Set<RuleId> matched =
        Stream.concat(Stream.of(decision), answer.followUp().stream())
            .flatMap(it -> it.results().stream())
            .filter(it -> it.rule().type() != Rule.Type.GENERATE || it.status() != Status.SKIP)
            .map(result -> RuleId.of(result.rule()))
            .collect(Collectors.toSet());
    return rules.stream()
        .filter(
            rule -> matched.contains(RuleId.of(rule)) || mayTargetItself(rule, decision.request()))
        .toList();
  }

  /** A rule gives no result while its only target is the resource that has yet to be stored. */
  private static boolean mayTargetItself(Rule rule, Request request) {
    if (rule.type() != Rule.Type.MUTATE_EXISTING || request.operation() != Operation.CREATE) {
      return false;
    }
    JsonNode targets = rule.definition().at("/mutate/targets");
    return rule.definition().has("targetMatchConstraints")
        || targets.findValuesAsText("kind").stream()
            .anyMatch(kind -> Wildcard.matches(kind, request.kind()));
  }

  private void send(byte[] review, long admittedAt, List<Rule> rules) {
    if (rules.isEmpty()) {
      return;
    }
    WorkItem item =
        new WorkItem(
            Trees.parse(review),
            admittedAt,
            rules.stream().filter(RuleRoles::changesOthers).map(RuleId::of).toList(),
            rules.stream()
                .filter(rule -> !RuleRoles.changesOthers(rule))
                .map(rule -> PolicyId.of(rule.policy()))
                .distinct()
                .toList());
    JsonNode secret =
        place.state().secret(WorkItem.TYPE, UUID.randomUUID().toString(), Trees.of(item));
    String what = "the work for " + Ref.of(new Admitted(item.review()).object());
    if (!StateStore.fits(secret)) {
      LOG.log(Level.ERROR, "dropping {0}: the request is too large for a Secret", what);
    } else if (unsentBytes.addAndGet(StateStore.size(secret)) > MOST_UNSENT_BYTES) {
      unsentBytes.addAndGet(-StateStore.size(secret));
      LOG.log(Level.ERROR, "dropping {0}: too much is waiting for the API server", what);
    } else {
      sending.add("storing " + what + " as " + Ref.of(secret), new Sending(secret));
    }
  }

  private final class Sending implements WorkQueue.Task {
    private final JsonNode secret;

    Sending(JsonNode secret) {
      this.secret = secret;
    }

    @Override
    public void run() {
      try {
        place.resources().create(secret);
      } catch (ApiException e) {
        if (!e.isConflict()) {
          throw e;
        }
      }
      abandon();
    }

    @Override
    public void abandon() {
      unsentBytes.addAndGet(-StateStore.size(secret));
    }
  }

  /** Stores what is still waiting, for ten seconds at most. */
  @Override
  public void close() {
    Deadline deadline = Deadline.after(Duration.ofSeconds(10));
    Threads.finish(sifting, Duration.ofSeconds(5));
    while (unsentBytes.get() > 0 && !deadline.isExpired()) {
      Threads.pause(Duration.ofMillis(20));
    }
    if (unsentBytes.get() > 0) {
      LOG.log(Level.ERROR, "stopping with admitted requests that could not be stored");
    }
    sending.close();
  }
}
