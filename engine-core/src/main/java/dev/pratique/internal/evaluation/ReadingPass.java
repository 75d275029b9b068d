package dev.pratique.internal.evaluation;

import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.request.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A stage whose rules all see the same resource, and leave it as it is. */
final class ReadingPass {
  private ReadingPass() {}

  static void run(List<IndexedRule> rules, Subject subject, RuleRunner runner) {
    List<RuleTurn> deferred = new ArrayList<>();
    CompiledPolicy finished = null;
    for (int i = 0; i < rules.size(); i++) {
      IndexedRule entry = rules.get(i);
      if (entry.policy() != finished && runner.takesPart(entry)) {
        RuleTurn turn = runner.run(entry, subject, entry.rule().body());
        if (turn.outcome() instanceof Outcome.Deferred) {
          deferred.add(turn);
        } else if (turn.isLastOfPolicy()) {
          finished = entry.policy();
        }
        runner.record(turn);
      }
    }
    for (RuleTurn turn : deferred) {
      Supplier<Outcome> later = ((Outcome.Deferred) turn.outcome()).later();
      runner.record(runner.run(turn.entry(), subject, context -> later.get()));
    }
  }
}
