package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.Results;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;

/** Finds the stored resources that rules are to run for, on a thread of its own. */
final class ExistingTriggers implements AutoCloseable {
  private final BackgroundContext context;
  private final WorkQueue changes;
  private final RuleRunner runner;
  private final Targets targets;
  private final WorkQueue listing = new WorkQueue("existing");

  ExistingTriggers(BackgroundContext context, WorkQueue changes, RuleRunner runner) {
    this.context = context;
    this.changes = changes;
    this.runner = runner;
    this.targets = new Targets(context.resources());
  }

  /**
   * Runs a rule for every stored trigger, if it asks for that.
   *
   * @param adopt also finds synchronized resources that the ledger may lack, such as Kyverno's
   */
  void sweep(Rule rule, boolean adopt) {
    boolean all = rule.background().appliesToExisting();
    if (all || (adopt && rule.background().synchronizes() && !rule.policy().dependsOnUser())) {
      for (ApiResource kind : context.catalog().stored(rule.triggers())) {
        listing.add(
            "finding each " + kind + " for " + RuleId.of(rule),
            () -> context.forEach(rule, kind, trigger -> consider(rule, trigger, all)));
      }
    }
  }

  private void consider(Rule rule, JsonNode resource, boolean all) {
    TriggerRequest trigger = TriggerRequest.found(resource);
    RuleRun run = new RuleRun(rule, trigger, context.probe(rule, trigger.request()));
    if (Results.anyRan(run.results())
        && (all || targets.anyExists(Desired.in(run, context.catalog())))) {
      RuleId id = RuleId.of(rule);
      Ref ref = Ref.of(resource);
      Runnable work = runner.workOnStored(id, ref, Trees.uid(resource), TriggerRequest::found);
      changes.add(id + " for " + ref, work::run);
    }
  }

  @Override
  public void close() {
    listing.close();
  }
}
