package dev.pratique.cel.internal.policy.match;

import dev.pratique.Operation;
import dev.pratique.cel.internal.policy.model.MatchResources;
import dev.pratique.cel.internal.policy.model.ResourceRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Extends what is said about updates of Pods to the subresources that change a Pod's spec. Without
 * this, {@code kubectl debug} could add a container, and a resize could raise a limit, that the
 * policy forbids.
 */
public final class PodSubresources {
  private static final List<String> CHANGING_THE_SPEC = List.of("ephemeralcontainers", "resize");

  private PodSubresources() {}

  public static MatchResources addTo(MatchResources match) {
    return new MatchResources(
        extend(match.rules()),
        extend(match.exclusions()),
        match.namespaceSelector(),
        match.objectSelector(),
        match.isExact());
  }

  private static List<ResourceRule> extend(List<ResourceRule> rules) {
    List<ResourceRule> all = new ArrayList<>(rules);
    for (ResourceRule rule : rules) {
      List<ResourceRule.Resource> missing =
          CHANGING_THE_SPEC.stream()
              .filter(name -> !rule.covers("", "v1", "pods", name))
              .map(name -> new ResourceRule.Resource("pods", name))
              .toList();
      if (!missing.isEmpty()
          && rule.covers("", "v1", "pods", "")
          && rule.operations().contains(Operation.UPDATE)) {
        all.add(
            new ResourceRule(
                rule.source(),
                rule.label(),
                List.of(""),
                List.of("v1"),
                missing,
                Set.of(Operation.UPDATE),
                rule.names(),
                rule.scope()));
      }
    }
    return List.copyOf(all);
  }
}
