package dev.pratique.internal.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Explanation;
import dev.pratique.FailurePolicy;
import dev.pratique.Status;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * The stage in which each rule sees the edits of those before it.
 *
 * <p>A policy is all or nothing. If one of its rules fails in a way that lets the request go on, or
 * that ends the policy, the edits of its earlier rules are dropped: half a policy is never sent,
 * and the next policy does not see it. Afterwards a policy that asks for reinvocation gets one more
 * turn if a later one changed the resource.
 */
final class MutationPass {
  /** A rule that asks for reinvocation, and the resource as it left it. */
  private record Invocation(IndexedRule entry, JsonNode left) {}

  private final RuleRunner runner;
  private Subject current;

  private MutationPass(Subject subject, RuleRunner runner) {
    this.runner = runner;
    this.current = subject;
  }

  static Subject run(List<IndexedRule> rules, Subject subject, RuleRunner runner) {
    MutationPass pass = new MutationPass(subject, runner);
    pass.firstTurns(rules).forEach(pass::reinvoke);
    pass.startPolicy();
    return pass.current;
  }

  private List<Invocation> firstTurns(List<IndexedRule> rules) {
    List<Invocation> invoked = new ArrayList<>();
    CompiledPolicy running = null;
    boolean goesOn = true;
    for (IndexedRule entry : rules) {
      if (entry.policy() != running) {
        running = entry.policy();
        goesOn = true;
        startPolicy();
      }
      if (goesOn && runner.takesPart(entry)) {
        RuleTurn turn = runner.run(entry, current, entry.rule().body());
        goesOn = apply(turn);
        runner.record(turn);
        if (running.isReinvoked()) {
          invoked.add(new Invocation(entry, current.resource()));
        }
      }
    }
    return invoked;
  }

  /** A second turn is reported only if it edits the resource, or has an error that is new. */
  private void reinvoke(Invocation earlier) {
    if (Json.same(earlier.left(), current.resource())) {
      return;
    }
    startPolicy();
    CompiledRule rule = earlier.entry().rule();
    RuleTurn turn = runner.run(earlier.entry(), current, rule.body());
    apply(turn);
    List<Outcome.Single> fresh =
        turn.outcome().results().stream()
            .filter(result -> result.patched() != null || isNewError(rule, result))
            .toList();
    runner.record(turn.withOutcome(Outcome.all(fresh)));
  }

  private boolean isNewError(CompiledRule rule, Outcome.Single result) {
    return result.status() == Status.ERROR
        && runner.results().stream()
            .noneMatch(known -> known.rule() == rule && known.message().equals(result.message()));
  }

  private void startPolicy() {
    if (current.beforePolicy() != current) {
      current = current.withResource(current.resource());
    }
  }

  /** Takes over a turn's edits, and returns whether the policy's next rule runs. */
  private boolean apply(RuleTurn turn) {
    boolean ignoresErrors = turn.entry().policy().failurePolicy() == FailurePolicy.IGNORE;
    List<Outcome.Single> results = turn.outcome().results();
    for (int i = 0; i < results.size(); i++) {
      if (results.get(i).status() == Status.ERROR
          && (ignoresErrors || results.get(i).endsPolicy())) {
        dropEditsOfPolicy();
        return false;
      }
    }
    JsonNode patched = turn.patched();
    if (patched != null) {
      current = current.withEdit(patched);
    }
    return !turn.isLastOfPolicy();
  }

  private void dropEditsOfPolicy() {
    if (current.beforePolicy() != current) {
      current
          .environment()
          .trace()
          .step(Explanation.Kind.PATCH, "the edits of the policy's earlier rules are dropped");
    }
    current = current.beforePolicy();
  }
}
