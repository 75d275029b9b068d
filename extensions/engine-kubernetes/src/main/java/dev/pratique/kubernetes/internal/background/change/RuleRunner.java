package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.internal.background.Attempts;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.NamespaceBoundary;
import dev.pratique.kubernetes.internal.background.Results;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.background.WriteTimes;
import dev.pratique.kubernetes.internal.background.handover.WorkItem;
import dev.pratique.kubernetes.internal.background.handover.Worker;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.OwnRequests;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Does what one generate or mutate-existing rule wants for one request. By itself it keeps no
 * ledger, so any replica can use it.
 */
public final class RuleRunner implements Worker {
  private final BackgroundContext context;
  private final Consumer<RuleRun> observer;
  private final @Nullable Synchronizer synchronizer;
  private final Targets targets;
  private final OwnRequests ownRequests;
  private final EarlierAttempts earlierAttempts;
  private final long startedAt;

  public RuleRunner(BackgroundContext context, Consumer<RuleRun> observer) {
    this(context, observer, null);
  }

  RuleRunner(
      BackgroundContext context, Consumer<RuleRun> observer, @Nullable Synchronizer synchronizer) {
    this.context = context;
    this.observer = observer;
    this.synchronizer = synchronizer;
    this.targets = new Targets(context.resources());
    this.earlierAttempts = new EarlierAttempts(context);
    this.startedAt = context.now().getEpochSecond();
    this.ownRequests = new OwnRequests(context.connection().api());
  }

  @Override
  public Consumer<TriggerRequest> workFor(WorkItem item) {
    List<Consumer<TriggerRequest>> parts = new ArrayList<>();
    item.changes().forEach(id -> parts.add(work(id)));
    return trigger -> Attempts.eachAndKeepFailed(parts, part -> part.accept(trigger));
  }

  /**
   * Returns the work of a rule. If it throws, on a conflict say, calling it again evaluates the
   * rule on fresh targets and passes over those it has changed: a patch that appends to a list must
   * not be applied twice.
   */
  Consumer<TriggerRequest> work(RuleId id) {
    Set<Ref> changed = new HashSet<>();
    AtomicBoolean attempted = new AtomicBoolean();
    return trigger -> {
      Rule rule = context.find(id).orElse(null);
      if (rule == null
          || (rule.background().skipsOwnRequests() && ownRequests.includes(trigger.review()))) {
        return;
      }
      boolean generates = rule.type() == Rule.Type.GENERATE;
      if (generates
          && synchronizer != null
          && rule.background().synchronizes()
          && trigger.lasts()) {
        synchronizer.run(rule, trigger);
        return;
      }
      RuleRun run = new RuleRun(rule, trigger, context.evaluate(rule, trigger.request()));
      if (generates) {
        generate(run, attempted.getAndSet(true));
      } else {
        mutate(run, changed);
      }
      Results.requireSuccess(run);
    };
  }

  /** Returns the work of a rule for a stored resource, which is read anew at each attempt. */
  Runnable workOnStored(
      RuleId id, Ref ref, String uid, Function<JsonNode, TriggerRequest> request) {
    Consumer<TriggerRequest> work = work(id);
    return () ->
        context
            .resources()
            .find(ref)
            .filter(stored -> Trees.uid(stored).equals(uid) && !Trees.isTerminating(stored))
            .map(request)
            .ifPresent(work);
  }

  private void generate(RuleRun run, boolean isRetry) {
    TriggerRequest trigger = run.trigger();
    List<Desired> desired = Desired.in(run, context.catalog());
    // An earlier leader may have got as far as the write.
    boolean mayRepeat = isRetry || WriteTimes.created(trigger.resource()) <= startedAt;
    if (mayRepeat
        && !trigger.wasFound()
        && trigger.lasts()
        && trigger.operation() == Operation.CREATE) {
      desired = earlierAttempts.stillOwed(desired);
    }
    run.write(desired, it -> targets.generate(it, run), observer);
  }

  private void mutate(RuleRun run, Set<Ref> changed) {
    // Two entries of `targets` may select one resource, which is still changed once.
    Map<Ref, ResourceChange> changes = new LinkedHashMap<>();
    for (RuleResult result : run.results()) {
      for (ResourceChange change : result.changes()) {
        if (!change.original().equals(Optional.of(change.desired()))) {
          changes.put(Ref.of(storedTarget(change)), change);
        }
      }
    }
    changes.keySet().removeAll(changed);
    run.write(
        changes.entrySet(),
        entry -> {
          replace(entry.getValue(), run);
          changed.add(entry.getKey());
        },
        observer);
  }

  private static JsonNode storedTarget(ResourceChange change) {
    return change.parent().or(change::original).orElse(change.desired());
  }

  private void replace(ResourceChange change, RuleRun run) {
    JsonNode stored = storedTarget(change);
    NamespaceBoundary.requireMayChange(run.rule().policy(), stored);
    if (context.state().holds(stored)) {
      return;
    }
    ObjectNode desired = change.desired().deepCopy();
    // Whatever the patch did, the write must conflict if the target is not the one evaluated.
    change
        .original()
        .map(original -> Trees.metadata(original, "resourceVersion"))
        .ifPresent(version -> Trees.child(desired, "metadata").put("resourceVersion", version));
    try {
      context.resources().replace(Ref.of(stored), change.subresource(), desired);
      run.wrote(stored);
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
  }
}
