package dev.pratique.internal.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.ImageBody;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.request.Subject;
import java.util.List;

/**
 * The stage in which image rules verify. In a mutating call they may pin images, and each sees the
 * pins of those before it. A validating call runs it only for what the rules note on the way.
 */
final class VerificationPass {
  private VerificationPass() {}

  static Subject run(List<IndexedRule> all, Subject subject, RuleRunner runner) {
    List<IndexedRule> rules = all.stream().filter(runner::takesPart).toList();
    EvaluationOptions options = subject.environment().options();
    boolean mutates = options.phases().contains(Phase.MUTATE);
    anticipate(rules.stream().skip(1).toList(), subject);
    Subject current = subject;
    CompiledPolicy finished = null;
    for (IndexedRule entry : rules) {
      if (entry.policy() == finished) {
        continue;
      }
      RuleTurn turn = runner.run(entry, current, body(entry)::verify);
      if (!mutates && !options.isBackgroundScan()) {
        turn = turn.withOutcome(Outcome.none());
      }
      JsonNode pinned = turn.patched();
      if (mutates && pinned != null) {
        current = current.withResource(pinned);
      }
      if (turn.isLastOfPolicy()) {
        finished = entry.policy();
      }
      runner.record(turn);
    }
    return current;
  }

  /** Has the images of the later rules verified while the first rule waits for its own. */
  private static void anticipate(List<IndexedRule> later, Subject subject) {
    Environment environment = subject.environment();
    // A trace has to show each rule's steps once, and under that rule.
    if (environment.settings().executor() == null || environment.trace().isOn()) {
      return;
    }
    for (IndexedRule entry : later) {
      environment.enter(entry.policy(), subject.request());
      try {
        if (!entry.policy().stopsAfterOneRule() && entry.rule().matches(subject)) {
          body(entry).anticipate(entry.context(subject, Action.ENFORCE));
        }
      } catch (Exception | StackOverflowError | LinkageError | AssertionError e) {
        // The rule meets this again in its turn, and reports it.
      }
    }
  }

  private static ImageBody body(IndexedRule entry) {
    return (ImageBody) entry.rule().body();
  }
}
