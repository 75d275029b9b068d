package dev.pratique.offline.compare;

import com.google.common.base.Splitter;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Rule;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Tells which new rules take the place of which old ones: those that a conversion's annotations
 * name, or else those with the same names, or else what is left of a policy with the same name.
 */
final class RulePairs {
  private static final String SOURCE_POLICY = "pratique.dev/source-policy";
  private static final String SOURCE_RULES = "pratique.dev/source-rules";

  /** Some old rules of one policy and their successors. Either side may be empty. */
  static final class Pair {
    final String policy;
    final Set<String> oldNames = new TreeSet<>();
    final Set<String> newNames = new TreeSet<>();

    Pair(String policy) {
      this.policy = policy;
    }
  }

  private final IdentityHashMap<Rule, Pair> ofOld = new IdentityHashMap<>();
  private final IdentityHashMap<Rule, Pair> ofNew = new IdentityHashMap<>();

  RulePairs(PolicySet before, PolicySet after) {
    Map<List<String>, Pair> pairs = new HashMap<>();
    Set<List<String>> oldRules =
        before.policies().stream()
            .flatMap(policy -> policy.rules().stream())
            .map(rule -> List.of(rule.policy().qualifiedName(), rule.origin().name()))
            .collect(Collectors.toSet());
    Set<String> oldPolicies =
        oldRules.stream().map(rule -> rule.get(0)).collect(Collectors.toSet());
    for (Policy policy : after.policies()) {
      String source = sourceOf(policy);
      List<String> replaced =
          Splitter.on(',')
              .trimResults()
              .splitToList(policy.annotations().getOrDefault(SOURCE_RULES, ""));
      boolean isConversion = oldRules.contains(List.of(source, replaced.get(0)));
      String name =
          isConversion || !oldPolicies.contains(policy.qualifiedName())
              ? source
              : policy.qualifiedName();
      for (Rule rule : policy.rules()) {
        String own = rule.origin().name();
        List<String> rules =
            isConversion ? replaced : List.of(oldRules.contains(List.of(name, own)) ? own : "");
        Pair pair = pairs.computeIfAbsent(List.of(name, rules.get(0)), unseen -> new Pair(name));
        rules.forEach(each -> pairs.putIfAbsent(List.of(name, each), pair));
        pair.newNames.add(
            policy.qualifiedName().equals(name) && !own.isEmpty() ? own : policy.qualifiedName());
        ofNew.put(rule, pair);
      }
    }
    for (Policy policy : before.policies()) {
      String name = policy.qualifiedName();
      for (Rule rule : policy.rules()) {
        String own = rule.origin().name();
        Pair pair =
            pairs.computeIfAbsent(
                List.of(name, pairs.containsKey(List.of(name, own)) ? own : ""),
                unseen -> new Pair(name));
        pair.oldNames.add(own.isEmpty() ? name : own);
        ofOld.put(rule, pair);
      }
    }
  }

  /** Returns the qualified name of the policy that one was converted from, or else its own. */
  static String sourceOf(Policy policy) {
    return policy.namespace().map(home -> home + "/").orElse("")
        + policy.annotations().getOrDefault(SOURCE_POLICY, policy.name());
  }

  Pair of(Rule rule, boolean isOld) {
    return (isOld ? ofOld : ofNew).getOrDefault(rule, new Pair(rule.policy().qualifiedName()));
  }
}
