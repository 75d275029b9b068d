package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.LabelSelector;
import java.util.List;

/**
 * Kubernetes' {@code matchConstraints} or {@code matchResources}. No rules means any resource.
 *
 * @param isExact whether {@code matchPolicy} is {@code Exact}
 */
public record MatchResources(
    List<ResourceRule> rules,
    List<ResourceRule> exclusions,
    LabelSelector namespaceSelector,
    LabelSelector objectSelector,
    boolean isExact) {

  static MatchResources read(Field constraints) {
    return read(constraints, false);
  }

  /** Reads constraints on stored resources, for which operations mean nothing. */
  static MatchResources readForStored(Field constraints) {
    return read(constraints, true);
  }

  private static MatchResources read(Field constraints, boolean anyOperation) {
    return new MatchResources(
        ResourceRule.readAll(constraints.get("resourceRules"), anyOperation),
        ResourceRule.readAll(constraints.get("excludeResourceRules"), anyOperation),
        LabelSelector.compile(constraints.get("namespaceSelector")),
        LabelSelector.compile(constraints.get("objectSelector")),
        Choices.read(constraints.get("matchPolicy"), "a match policy", "Equivalent", "Exact")
            .equals("Exact"));
  }

  public MatchResources withRules(List<ResourceRule> others) {
    return new MatchResources(
        List.copyOf(others), exclusions, namespaceSelector, objectSelector, isExact);
  }
}
