package dev.pratique.kubernetes.internal.background.followup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Decision;
import dev.pratique.Operation;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.MemoryShare;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.event.PolicyEvents;
import dev.pratique.kubernetes.internal.background.handover.Outbox;
import dev.pratique.kubernetes.internal.background.report.RequestReports;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.Threads;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes what is left to do off the thread that answers an admission call.
 *
 * <p>Most requests match no rule that leaves work, which only an evaluation can tell. That is done
 * here on threads of its own, for as many requests as fit in a share of the heap. Any other request
 * goes on with all the rules that name its kind, and those are sorted out when they run.
 * Thread-safe.
 */
public final class FollowUps implements AutoCloseable {
  /** An answer holds its parsed review, which takes this much for each byte at worst. */
  private static final int HEAP_PER_BYTE = 32;

  private final BackgroundContext context;
  private final boolean changes;
  private final @Nullable RequestReports reports;
  private final PolicyEvents events;
  private final Outbox outbox;
  private final ExecutorService sifting =
      Executors.newFixedThreadPool(2, Threads.named("follow-up"));
  private final MemoryShare waiting = MemoryShare.oneIn(8);
  private volatile @Nullable Candidates candidates;

  /**
   * Makes the follow-ups of one replica.
   *
   * @param changes whether generate and mutate-existing rules are acted on
   * @param reports null if none are written
   */
  public FollowUps(
      BackgroundContext context,
      boolean changes,
      @Nullable RequestReports reports,
      PolicyEvents events,
      Outbox outbox) {
    this.context = context;
    this.changes = changes;
    this.reports = reports;
    this.events = events;
    this.outbox = outbox;
  }

  public void afterMutation(AdmissionWebhook.Answer answer) {
    Decision decision = answer.decision().orElse(null);
    if (decision != null && !decision.request().isDryRun() && !decision.results().isEmpty()) {
      events.admitted(decision.request(), decision.results(), !answer.allowed());
      if (reports != null && answer.allowed()) {
        reports.mutated(decision);
      }
    }
  }

  public void afterValidation(
      byte[] review, AdmissionWebhook.Answer answer, Predicate<Rule> served) {
    Decision decision = answer.decision().orElse(null);
    if (decision == null) {
      if (changes && answer.allowed()) {
        afterExclusion(review, served);
      }
      return;
    }
    Request request = decision.request();
    if (request.isDryRun()) {
      return;
    }
    List<Rule> rules =
        answer.allowed() ? candidates().forRequest(request, context.catalog(), served) : List.of();
    Instant now = context.now();
    if (rules.isEmpty() || !later(review, () -> sift(review, now, rules, decision, answer))) {
      events.admitted(request, decision.results(), !answer.allowed());
      send(review, now, request, rules, rule -> true);
    }
  }

  /** Tells the leader, who would otherwise take the request of an excluded user for a lost one. */
  private void afterExclusion(byte[] review, Predicate<Rule> served) {
    Candidates known = candidates();
    if (known.rules().stream().noneMatch(RuleRoles::canBeCaughtUp)) {
      return;
    }
    Instant now = context.now();
    Runnable tell =
        () -> {
          JsonNode tree = Trees.parse(review);
          Request request = Request.fromReview(tree);
          List<Rule> rules =
              known.forRequest(request, context.catalog(), served).stream()
                  .filter(RuleRoles::canBeCaughtUp)
                  .filter(rule -> !context.excludes(request.resource(), rule))
                  .toList();
          if (!rules.isEmpty() && !request.isDryRun() && request.subresource().isEmpty()) {
            outbox.send(tree, now, List.of(), rules);
          }
        };
    if (!later(review, tell)) {
      tell.run();
    }
  }

  private boolean later(byte[] review, Runnable task) {
    long bytes = (long) review.length * HEAP_PER_BYTE;
    if (!waiting.reserve(bytes)) {
      return false;
    }
    try {
      sifting.execute(
          () -> {
            try {
              task.run();
            } catch (RuntimeException e) {
              System.getLogger(FollowUps.class.getName())
                  .log(Level.ERROR, "cannot follow up on a request", e);
            } finally {
              waiting.release(bytes);
            }
          });
      return true;
    } catch (RejectedExecutionException closed) {
      waiting.release(bytes);
      return false;
    }
  }

  private Candidates candidates() {
    PolicySet current = context.policies().current();
    Candidates known = candidates;
    if (known == null || !known.policies().equals(current)) {
      known = Candidates.of(current, this::mayLeaveWork);
      candidates = known;
    }
    return known;
  }

  private boolean mayLeaveWork(Rule rule) {
    return RuleRoles.changesOthers(rule)
        ? changes && RuleRoles.isTriggered(rule)
        : (events.areOn() && rule.mayAudit())
            || (reports != null && RequestReports.escapesScans(rule));
  }

  private void sift(
      byte[] review,
      Instant admittedAt,
      List<Rule> rules,
      Decision decision,
      AdmissionWebhook.Answer answer) {
    List<RuleResult> results = new ArrayList<>(decision.results());
    answer.followUp().ifPresent(more -> results.addAll(more.results()));
    Request request = decision.request();
    events.admitted(request, results, false);
    Set<RuleId> matched =
        results.stream()
            .filter(
                result ->
                    result.rule().type() != Rule.Type.GENERATE
                        || result.status() != Status.SKIP
                        || !result.exceptions().isEmpty())
            .map(result -> RuleId.of(result.rule()))
            .collect(Collectors.toSet());
    send(
        review,
        admittedAt,
        request,
        rules,
        rule -> matched.contains(RuleId.of(rule)) || mayTargetItself(rule, request));
  }

  private void send(
      byte[] review,
      Instant admittedAt,
      Request request,
      List<Rule> rules,
      Predicate<Rule> matches) {
    List<Rule> run =
        rules.stream()
            .filter(
                rule ->
                    RuleRoles.changesOthers(rule)
                        || (reports != null && reports.isWanted(rule, request)))
            .filter(matches)
            .toList();
    List<Rule> noticed = rules.stream().filter(rule -> asksWhoDeletes(rule, request)).toList();
    if (!run.isEmpty() || !noticed.isEmpty()) {
      outbox.send(Trees.parse(review), admittedAt, run, noticed);
    }
  }

  /** A rule that leaves out the user who deletes a trigger keeps what it made for it. */
  private static boolean asksWhoDeletes(Rule rule, Request request) {
    return request.operation() == Operation.DELETE
        && rule.background().synchronizes()
        && rule.policy().dependsOnUser();
  }

  /** A rule gives no result while its only target is the resource that has yet to be stored. */
  private static boolean mayTargetItself(Rule rule, Request request) {
    return request.operation() == Operation.CREATE
        && rule.background().targetKinds().stream()
            .anyMatch(kind -> Wildcard.matches(kind, request.kind()));
  }

  /** Finishes what is waiting, for five seconds at most. */
  @Override
  public void close() {
    Threads.finish(sifting, Duration.ofSeconds(5));
  }
}
