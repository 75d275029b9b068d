package dev.pratique.offline.internal.suite;

import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.offline.internal.resource.ResourceId;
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

  String explain(List<Rule> rules) {
    return evaluated.stream()
        .map(resource -> resource.explain(rules))
        .collect(Collectors.joining());
  }
}
