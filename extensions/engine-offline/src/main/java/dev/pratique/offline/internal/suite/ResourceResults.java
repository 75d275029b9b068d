package dev.pratique.offline.internal.suite;

import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.offline.internal.resource.ResourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What some rules did to one resource, which is either a request's own or a target of mutation.
 *
 * @param evaluated the requests that led to it
 */
record ResourceResults(
    ResourceId id,
    boolean isTarget,
    List<EvaluatedResource> evaluated,
    List<RuleResult> results,
    List<ResourceChange> changes) {
  static ResourceResults ofTrigger(EvaluatedResource resource, List<Rule> rules) {
    List<RuleResult> results = resource.resultsOf(rules);
    return new ResourceResults(
        resource.id(),
        false,
        List.of(resource),
        results,
        results.stream().flatMap(result -> result.changes().stream()).toList());
  }

  /** Returns one for each request that changed the target, or one without results if none did. */
  static List<ResourceResults> ofTarget(
      ResourceId target, List<EvaluatedResource> evaluated, List<Rule> rules) {
    List<ResourceResults> observed = new ArrayList<>();
    for (EvaluatedResource resource : evaluated) {
      for (RuleResult result : resource.resultsOf(rules)) {
        List<ResourceChange> changes =
            result.changes().stream().filter(change -> isOf(change, target)).toList();
        if (!changes.isEmpty()) {
          observed.add(
              new ResourceResults(target, true, List.of(resource), List.of(result), changes));
        }
      }
    }
    return observed.isEmpty()
        ? List.of(new ResourceResults(target, true, evaluated, List.of(), List.of()))
        : observed;
  }

  private static boolean isOf(ResourceChange change, ResourceId target) {
    return change
        .parent()
        .or(change::original)
        .filter(stored -> ResourceId.of(stored).orInDefault().equals(target.orInDefault()))
        .isPresent();
  }

  String explain(List<Rule> rules) {
    return evaluated.stream()
        .map(resource -> resource.explain(rules))
        .collect(Collectors.joining());
  }
}
