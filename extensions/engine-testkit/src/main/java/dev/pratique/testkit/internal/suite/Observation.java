package dev.pratique.testkit.internal.suite;

import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.testkit.internal.resource.ResourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What some rules did to one resource, which is either a request's own or a target of mutation.
 *
 * @param trials the requests that led to it
 */
record Observation(
    ResourceId id,
    boolean isTarget,
    List<Trial> trials,
    List<RuleResult> results,
    List<ResourceChange> changes) {
  static Observation ofTrigger(Trial trial, List<Rule> rules) {
    List<RuleResult> results = trial.resultsOf(rules);
    return new Observation(
        trial.id(),
        false,
        List.of(trial),
        results,
        results.stream().flatMap(result -> result.changes().stream()).toList());
  }

  /** Returns one for each request that changed the target, or one without results if none did. */
  static List<Observation> ofTarget(ResourceId target, List<Trial> trials, List<Rule> rules) {
    List<Observation> observations = new ArrayList<>();
    for (Trial trial : trials) {
      for (RuleResult result : trial.resultsOf(rules)) {
        List<ResourceChange> changes =
            result.changes().stream().filter(change -> isOf(change, target)).toList();
        if (!changes.isEmpty()) {
          observations.add(new Observation(target, true, List.of(trial), List.of(result), changes));
        }
      }
    }
    return observations.isEmpty()
        ? List.of(new Observation(target, true, trials, List.of(), List.of()))
        : observations;
  }

  private static boolean isOf(ResourceChange change, ResourceId target) {
    return change
        .parent()
        .or(change::original)
        .filter(stored -> ResourceId.of(stored).orInDefault().equals(target.orInDefault()))
        .isPresent();
  }

  String explain(List<Rule> rules) {
    return trials.stream().map(trial -> trial.explain(rules)).collect(Collectors.joining());
  }
}
