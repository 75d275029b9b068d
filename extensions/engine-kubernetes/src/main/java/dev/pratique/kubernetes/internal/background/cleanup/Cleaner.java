package dev.pratique.kubernetes.internal.background.cleanup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.NamespaceBoundary;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.SecretText;
import dev.pratique.kubernetes.internal.background.event.PolicyEvents;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs each cleanup and deleting policy when it is due. Runs that were missed are made up by one.
 */
public final class Cleaner implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Cleaner.class.getName());
  private static final String TYPE = "checkpoint";
  private static final String NAME = "cleanup";
  private static final String LAST_RUN = "lastExecutionTime";

  private final BackgroundContext context;
  private final PolicyEvents events;
  private final WorkQueue queue = new WorkQueue("cleanup");

  /** By policy, when it last ran or was first seen. */
  private @Nullable ObjectNode lastRuns;

  public Cleaner(BackgroundContext context, PolicyEvents events) {
    this.context = context;
    this.events = events;
    queue.every("scheduling cleanups", Duration.ofSeconds(1), this::runWhatIsDue);
  }

  private void runWhatIsDue() {
    if (!context.isReady()) {
      return;
    }
    List<Rule> rules = context.rules(Rule.Type.CLEANUP).toList();
    if (rules.isEmpty() && (lastRuns == null || lastRuns.isEmpty())) {
      return;
    }
    JsonNode before =
        lastRuns != null ? lastRuns : context.state().get(TYPE, NAME).orElse(Trees.object());
    ObjectNode after = Trees.object();
    Instant now = context.now();
    List<Rule> due = new ArrayList<>();
    for (Rule rule : rules) {
      Policy policy = rule.policy();
      String key = PolicyId.of(policy) + "/" + policy.uid();
      // The creation time in a file is that of some other cluster's copy.
      Instant known =
          before.has(key)
              ? Instant.parse(before.path(key).asText())
              : policy.createdAt().filter(time -> context.policies().areStored()).orElse(now);
      Instant last = isDue(policy, known, now) ? lastRunInStatus(policy, known, now) : known;
      if (isDue(policy, last, now)) {
        due.add(rule);
        last = now;
      }
      after.put(key, last.toString());
    }
    due.forEach(rule -> run(rule, now));
    lastRuns = after;
    if (!after.equals(before)) {
      queue.add("storing the times of cleanups", () -> context.state().put(TYPE, NAME, after));
    }
  }

  private static boolean isDue(Policy policy, Instant last, Instant now) {
    return policy.nextRun(last).filter(next -> !next.isAfter(now)).isPresent();
  }

  /** Another controller, such as the Kyverno that this one takes over from, may have run it. */
  private Instant lastRunInStatus(Policy policy, Instant known, Instant now) {
    if (!context.policies().areStored()) {
      return known;
    }
    JsonNode stored = context.resources().find(refOf(policy)).orElse(null);
    if (stored == null || !Trees.uid(stored).equals(policy.uid())) {
      return now; // The policy is gone, and its watch is yet to say so.
    }
    JsonNode stated = stored.path("status").path(LAST_RUN);
    try {
      Instant time = OffsetDateTime.parse(stated.asText()).toInstant();
      return Collections.max(List.of(known, Collections.min(List.of(time, now))));
    } catch (DateTimeParseException neverRan) {
      return known;
    }
  }

  private static Ref refOf(Policy policy) {
    return new Ref(
        policy.apiVersion(), policy.kind(), policy.namespace().orElse(""), policy.name());
  }

  private void run(Rule rule, Instant now) {
    RuleId id = RuleId.of(rule);
    for (ApiResource kind : context.catalog().stored(rule.triggers())) {
      queue.add(
          "cleaning up each " + kind + " for " + id,
          () -> context.forEach(rule, kind, resource -> clean(id, resource)));
    }
    if (context.policies().areStored()) {
      ObjectNode patch = Trees.object();
      patch.putObject("status").put(LAST_RUN, now.truncatedTo(ChronoUnit.SECONDS).toString());
      queue.add(
          "the status of " + id,
          () -> context.resources().merge(refOf(rule.policy()), "status", patch));
    }
  }

  private void clean(RuleId id, JsonNode listed) {
    try {
      deleteIfDue(id, listed);
    } catch (ApiException e) {
      // One that has changed since it was listed, say, is read and judged again.
      Ref ref = Ref.of(listed);
      queue.add(
          "cleaning up " + ref + " for " + id,
          () -> context.resources().find(ref).ifPresent(stored -> deleteIfDue(id, stored)));
    }
  }

  private void deleteIfDue(RuleId id, JsonNode resource) {
    Rule rule = context.find(id).orElse(null);
    if (rule == null || Trees.isTerminating(resource) || context.excludes(resource, rule)) {
      return;
    }
    for (RuleResult result : context.evaluate(rule, Request.create(resource))) {
      if (result.status() == Status.PASS && result.exceptions().isEmpty()) {
        delete(rule, resource);
        return;
      } else if (result.status() == Status.ERROR) {
        keep(rule, resource, SecretText.messageOf(result, resource));
      }
    }
  }

  private void delete(Rule rule, JsonNode resource) {
    try {
      NamespaceBoundary.requireMayChange(rule.policy(), resource);
      context.resources().deleteUnchanged(resource, rule.background().deletionPropagation());
      LOG.log(Level.INFO, "{0} deleted {1}", PolicyId.of(rule.policy()), Ref.of(resource));
      events.cleanedUp(rule, resource, null);
    } catch (NamespaceBoundary.Crossed e) {
      keep(rule, resource, String.valueOf(e.getMessage()));
    } catch (ApiException e) {
      if (!e.isConflict()) {
        events.cleanedUp(rule, resource, e.getMessage());
      }
      throw e;
    }
  }

  private void keep(Rule rule, JsonNode resource, String reason) {
    LOG.log(
        Level.WARNING, "{0} keeps {1}: {2}", PolicyId.of(rule.policy()), Ref.of(resource), reason);
    events.cleanedUp(rule, resource, reason);
  }

  @Override
  public void close() {
    queue.close();
  }
}
