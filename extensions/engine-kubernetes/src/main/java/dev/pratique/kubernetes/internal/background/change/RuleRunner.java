package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Phase;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.internal.background.Attempts;
import dev.pratique.kubernetes.internal.background.Cause;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.Workplace;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Does what one generate or mutate-existing rule wants for one cause. For one thread. */
final class RuleRunner {
  private final Workplace place;
  private final Targets targets;
  private final Synchronizer synchronizer;

  RuleRunner(Workplace place, Targets targets, Synchronizer synchronizer) {
    this.place = place;
    this.targets = targets;
    this.synchronizer = synchronizer;
  }

  /**
   * Returns the work of a rule. If it throws, on a conflict say, calling it again evaluates the
   * rule on fresh targets and passes over those it has changed: a patch that appends to a list must
   * not be applied twice.
   */
  Consumer<Cause> work(RuleId id) {
    Set<Ref> changed = new HashSet<>();
    return cause -> {
      Optional<Rule> rule = place.find(id);
      if (rule.isPresent()) {
        List<RuleResult> results = place.evaluate(rule.get(), Phase.GENERATE, cause.request());
        if (rule.get().type() == Rule.Type.GENERATE) {
          generate(rule.get(), cause, results);
        } else {
          mutate(results, changed);
        }
      }
    };
  }

  /** Returns the work of a rule for a stored resource, which is read anew at each attempt. */
  Runnable workOnStored(RuleId id, Ref ref, String uid) {
    Consumer<Cause> work = work(id);
    return () ->
        place
            .resources()
            .find(ref)
            .filter(stored -> Trees.uid(stored).equals(uid) && !Trees.isTerminating(stored))
            .ifPresent(stored -> work.accept(Cause.found(stored)));
  }

  private void generate(Rule rule, Cause cause, List<RuleResult> results) {
    RuleSettings settings = new RuleSettings(rule);
    if (settings.synchronizes() && cause.lasts()) {
      synchronizer.run(rule, cause, results);
      return;
    }
    Attempts.each(
        Desired.in(results, cause, place.connection().catalog()),
        desired -> {
          if (settings.synchronizes()) {
            targets.synchronize(desired, settings);
            targets.forget(desired.ref());
          } else {
            targets.createIfAbsent(desired, settings);
          }
        });
    Attempts.requireSuccess(results);
  }

  private void mutate(List<RuleResult> results, Set<Ref> changed) {
    // Two entries of `targets` may select one resource, which is still changed once.
    Map<Ref, ResourceChange> changes = new LinkedHashMap<>();
    for (RuleResult result : results) {
      for (ResourceChange change : result.changes()) {
        if (!change.original().equals(Optional.of(change.desired()))) {
          changes.put(
              Ref.of(change.parent().or(change::original).orElse(change.desired())), change);
        }
      }
    }
    changes.keySet().removeAll(changed);
    Attempts.each(
        changes.entrySet(),
        entry -> {
          replace(entry.getKey(), entry.getValue());
          changed.add(entry.getKey());
        });
    Attempts.requireSuccess(results);
  }

  private void replace(Ref ref, ResourceChange change) {
    ObjectNode desired = change.desired().deepCopy();
    // Whatever the patch did, the write must conflict if the target is not the one evaluated.
    change
        .original()
        .map(original -> Trees.metadata(original, "resourceVersion"))
        .ifPresent(version -> Trees.child(desired, "metadata").put("resourceVersion", version));
    try {
      place.resources().replace(ref, change.subresource(), desired);
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
  }
}
