package dev.pratique.kubernetes.internal.background;

import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.policy.PolicyId;

/** Names a rule across changes of its policy. The two of a MutatingPolicy differ only in type. */
public record RuleId(PolicyId policy, String name, Rule.Type type) {
  public static RuleId of(Rule rule) {
    return new RuleId(PolicyId.of(rule.policy()), rule.name(), rule.type());
  }

  @Override
  public String toString() {
    return name.isEmpty() ? policy.toString() : "rule " + name + " of " + policy;
  }
}
