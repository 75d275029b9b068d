package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Phase;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.kubernetes.internal.background.Cause;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.Workplace;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import java.util.List;

/** Finds the stored resources that rules are to run for, on a thread of its own. */
final class ExistingTriggers implements AutoCloseable {
  private final Workplace place;
  private final WorkQueue changes;
  private final RuleRunner runner;
  private final WorkQueue listing = new WorkQueue("existing");

  ExistingTriggers(Workplace place, WorkQueue changes, RuleRunner runner) {
    this.place = place;
    this.changes = changes;
    this.runner = runner;
  }

  /**
   * Runs a rule for every stored trigger, if it asks for that.
   *
   * @param adopt also finds synchronized resources that the ledger may lack, such as Kyverno's
   */
  void sweep(Rule rule, boolean adopt) {
    RuleSettings settings = new RuleSettings(rule);
    boolean all = settings.appliesToExisting();
    if (all || (adopt && settings.synchronizes() && rule.policy().appliesInBackground())) {
      RuleId id = RuleId.of(rule);
      for (ApiResource kind : place.connection().catalog().stored(rule.triggers())) {
        listing.add(
            "finding each " + kind + " for " + id,
            () -> place.forEach(rule.policy(), kind, trigger -> consider(rule, trigger, all)));
      }
    }
  }

  private void consider(Rule rule, JsonNode trigger, boolean all) {
    if (place.excluded().test(trigger)) {
      return;
    }
    Cause cause = Cause.found(trigger);
    List<RuleResult> results = place.evaluate(rule, Phase.GENERATE, cause.request());
    if (results.stream().anyMatch(result -> result.status() != Status.SKIP)
        && (all || hasTargets(results, cause))) {
      RuleId id = RuleId.of(rule);
      Ref ref = Ref.of(trigger);
      changes.add(id + " for " + ref, runner.workOnStored(id, ref, Trees.uid(trigger))::run);
    }
  }

  private boolean hasTargets(List<RuleResult> results, Cause cause) {
    return Desired.in(results, cause, place.connection().catalog()).stream()
        .anyMatch(it -> place.resources().find(it.ref()).filter(it.target()::owns).isPresent());
  }

  @Override
  public void close() {
    listing.close();
  }
}
