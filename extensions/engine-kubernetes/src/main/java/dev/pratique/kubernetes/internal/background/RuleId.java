package dev.pratique.kubernetes.internal.background;

import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.policy.PolicyId;

/** Names a rule across changes of its policy. */
public record RuleId(PolicyId policy, String name) {
  public static RuleId of(Rule rule) {
    return new RuleId(PolicyId.of(rule.policy()), rule.name());
  }

  @Override
  public String toString() {
    return name.isEmpty() ? policy.toString() : "rule " + name + " of " + policy;
  }
}
