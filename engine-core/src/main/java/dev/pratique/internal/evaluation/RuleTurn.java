package dev.pratique.internal.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.Explanation;
import dev.pratique.Status;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.request.Subject;
import org.jspecify.annotations.Nullable;

/** What came of running one rule on one state of the request. */
record RuleTurn(IndexedRule entry, Subject subject, Action action, Outcome outcome) {
  RuleTurn withOutcome(Outcome other) {
    return new RuleTurn(entry, subject, action, other);
  }

  /** Returns the resource as the rule left it; null if it changed nothing. */
  @Nullable JsonNode patched() {
    if (outcome instanceof Outcome.Single single) {
      return single.patched();
    }
    JsonNode patched = null;
    for (Outcome.Single result : outcome.results()) {
      patched = result.patched() == null ? patched : result.patched();
    }
    return patched;
  }

  /** Returns whether the policy wants no further rule run in this stage, and tells the trace. */
  boolean isLastOfPolicy() {
    boolean isLast =
        entry.policy().stopsAfterOneRule()
            && outcome.results().stream()
                .anyMatch(result -> result.status() == Status.PASS || result.fails());
    if (isLast) {
      subject
          .environment()
          .trace()
          .step(Explanation.Kind.MATCH, "`applyRules` is One, so later rules do not run");
    }
    return isLast;
  }
}
