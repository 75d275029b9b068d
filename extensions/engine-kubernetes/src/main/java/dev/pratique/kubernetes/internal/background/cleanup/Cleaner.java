package dev.pratique.kubernetes.internal.background.cleanup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Phase;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.Workplace;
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
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs each cleanup and deleting policy when it is due. Runs that were missed are made up by one.
 */
public final class Cleaner implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Cleaner.class.getName());
  private static final String TYPE = "checkpoint";
  private static final String NAME = "cleanup";

  private final Workplace place;
  private final WorkQueue queue = new WorkQueue("cleanup");

  /** By policy, when it last ran or was first seen. */
  private @Nullable ObjectNode lastRuns;

  public Cleaner(Workplace place) {
    this.place = place;
    queue.every("scheduling cleanups", Duration.ofSeconds(1), this::runWhatIsDue);
  }

  private void runWhatIsDue() {
    if (!place.isReady()) {
      return;
    }
    List<Rule> rules = place.rules(Rule.Type.CLEANUP).toList();
    if (rules.isEmpty() && (lastRuns == null || lastRuns.isEmpty())) {
      return;
    }
    JsonNode before =
        lastRuns != null ? lastRuns : place.state().get(TYPE, NAME).orElse(Trees.object());
    ObjectNode after = Trees.object();
    Instant now = Instant.now();
    for (Rule rule : rules) {
      JsonNode document = rule.policy().manifest().tree();
      String key = PolicyId.of(rule.policy()) + "/" + Trees.uid(document);
      Instant last =
          before.has(key)
              ? Instant.parse(before.path(key).asText())
              : Trees.created(document).orElse(now);
      boolean due = rule.policy().nextRun(last).filter(next -> !next.isAfter(now)).isPresent();
      if (due) {
        run(rule, now);
      }
      after.put(key, (due ? now : last).toString());
    }
    lastRuns = after;
    if (!after.equals(before)) {
      queue.add("storing the times of cleanups", () -> place.state().put(TYPE, NAME, after));
    }
  }

  private void run(Rule rule, Instant now) {
    RuleId id = RuleId.of(rule);
    for (ApiResource kind : place.connection().catalog().stored(rule.triggers())) {
      queue.add(
          "cleaning up each " + kind + " for " + id,
          () -> place.forEach(rule.policy(), kind, resource -> clean(id, resource)));
    }
    JsonNode document = rule.policy().manifest().tree();
    if (place.policies().areStored()) {
      ObjectNode patch = Trees.object();
      patch
          .putObject("status")
          .put("lastExecutionTime", now.truncatedTo(ChronoUnit.SECONDS).toString());
      queue.add(
          "the status of " + id, () -> place.resources().merge(Ref.of(document), "status", patch));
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
          () -> place.resources().find(ref).ifPresent(stored -> deleteIfDue(id, stored)));
    }
  }

  private void deleteIfDue(RuleId id, JsonNode resource) {
    Rule rule = place.find(id).orElse(null);
    if (rule == null || Trees.isTerminating(resource)) {
      return;
    }
    for (RuleResult result : place.evaluate(rule, Phase.CLEANUP, Request.create(resource))) {
      if (result.status() == Status.PASS) {
        JsonNode spec = rule.policy().manifest().tree().path("spec");
        place
            .resources()
            .deleteUnchanged(resource, spec.path("deletionPropagationPolicy").asText(""));
        LOG.log(Level.INFO, "{0} deleted {1}", id.policy(), Ref.of(resource));
        return;
      } else if (result.status() == Status.ERROR) {
        LOG.log(
            Level.WARNING, "{0} keeps {1}: {2}", id.policy(), Ref.of(resource), result.message());
      }
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
