package dev.pratique.kubernetes.internal.background.change;

import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;
import java.util.Optional;

/**
 * A run of a synchronizing rule, which repeats the random names and values of the one before for as
 * long as nothing has changed.
 *
 * <p>A change to the trigger, the policy or the list of targets draws anew. With the old seed, a
 * password could otherwise pass to the next target in the list, or to a field that anyone may read.
 */
record SeededRun(RuleRun run, List<Desired> desired, Generation.Seed seed) {
  static SeededRun of(
      BackgroundContext context, Rule rule, TriggerRequest trigger, Optional<Generation> known) {
    Generation.Seed earlier =
        known
            .filter(it -> !it.basis().seed().equals(Generation.Seed.NONE))
            .filter(it -> it.ruleVersion().equals(rule.policy().specDigest()))
            .filter(it -> it.hasSeen(trigger.resource()))
            .map(it -> it.basis().seed())
            .orElse(Generation.Seed.NONE);
    SeededRun again = with(earlier.value(), context, rule, trigger);
    if (earlier.equals(Generation.Seed.NONE) || again.seed.equals(earlier)) {
      return again;
    }
    return again.desired.isEmpty()
        ? new SeededRun(again.run, again.desired, earlier)
        : with("", context, rule, trigger);
  }

  /** Runs a rule with a seed, or with a new one if that is empty. */
  static SeededRun with(String seed, BackgroundContext context, Rule rule, TriggerRequest trigger) {
    SeededRandom random = new SeededRandom(seed);
    RuleRun run = new RuleRun(rule, trigger, context.evaluate(rule, trigger.request(), random));
    List<Desired> desired = Desired.in(run, context.catalog());
    return new SeededRun(
        run,
        desired,
        random.seed().isEmpty()
            ? Generation.Seed.NONE
            : new Generation.Seed(random.seed(), Trees.hash(Trees.of(keysOf(desired)))));
  }

  List<String> targetKeys() {
    return keysOf(desired);
  }

  static List<String> keysOf(List<Desired> desired) {
    return desired.stream().map(it -> it.target().key()).toList();
  }
}
