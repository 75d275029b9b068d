package dev.pratique.kubernetes.internal.background;

import dev.pratique.RuleResult;
import dev.pratique.Status;
import java.util.List;

/** Reads the results of one generate, mutate-existing or cleanup rule. */
public final class Results {
  private Results() {}

  /** Returns whether the rule ran, as opposed to being skipped or excused by an exception. */
  public static boolean ran(RuleResult result) {
    return result.status() != Status.SKIP
        && (result.exceptions().isEmpty() || !result.changes().isEmpty() || failed(result));
  }

  public static boolean anyRan(List<RuleResult> results) {
    return results.stream().anyMatch(Results::ran);
  }

  /** Returns whether the rule could not do its work. */
  public static boolean failed(RuleResult result) {
    return result.status() == Status.ERROR || result.status() == Status.FAIL;
  }

  public static boolean anyFailed(List<RuleResult> results) {
    return results.stream().anyMatch(Results::failed);
  }

  /** Returns whether a lookup failed, even if the rule made do without it. */
  public static boolean anyMissedData(List<RuleResult> results) {
    return results.stream().anyMatch(RuleResult::missedData);
  }

  /** Throws if the rule could not do its work, so that it is tried again. */
  public static void requireSuccess(RuleRun run) {
    for (RuleResult result : run.results()) {
      if (failed(result)) {
        // The message is logged.
        throw new IllegalStateException(
            RuleId.of(result.rule())
                + ": "
                + SecretText.messageOf(result, run.trigger().resource()));
      }
    }
  }
}
