package dev.pratique.offline.internal.rule;

import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.document.Spelling;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds rules by name, and sums up their results. */
public final class RuleLookup {
  private static final List<Status> GRAVEST_FIRST =
      List.of(Status.ERROR, Status.FAIL, Status.WARN, Status.PASS, Status.SKIP);

  private RuleLookup() {}

  /** Returns whether a rule, or the rule that it was generated from, has this name. */
  public static boolean isNamed(Rule rule, String name) {
    return rule.name().equals(name) || rule.origin().name().equals(name);
  }

  /** Returns whether a policy goes by this name, with or without its namespace. */
  public static boolean isNamed(Policy policy, String name) {
    return policy.name().equals(name)
        || policy
            .namespace()
            .filter(namespace -> name.equals(namespace + "/" + policy.name()))
            .isPresent();
  }

  /**
   * Returns the rules that {@code policy/rule}, a rule's name or else a policy's name stands for.
   */
  public static List<Rule> named(Collection<Rule> rules, String name) {
    List<Rule> found = rules.stream().filter(rule -> hasName(rule, name)).toList();
    return found.isEmpty()
        ? rules.stream().filter(rule -> isNamed(rule.policy(), name)).toList()
        : found;
  }

  private static boolean hasName(Rule rule, String name) {
    if (rule.name().isEmpty()) {
      return false;
    }
    // A rule's own name may hold slashes, so every one is tried as the divide.
    for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
      if (isNamed(rule.policy(), name.substring(0, slash))
          && isNamed(rule, name.substring(slash + 1))) {
        return true;
      }
    }
    return isNamed(rule, name);
  }

  /** Returns help for a name that {@link #named} does not know, to go after a sentence. */
  public static String suggestion(Collection<Rule> rules, String name) {
    List<String> full =
        rules.stream().map(rule -> Descriptions.name(rule.origin())).distinct().toList();
    List<String> all = new ArrayList<>(full);
    rules.forEach(rule -> all.addAll(List.of(rule.origin().name(), rule.policy().name())));
    return Spelling.nearest(name, all)
        .map(near -> "; try `" + near + "`")
        .orElse(full.isEmpty() ? "" : "; use one of " + Spelling.list(full));
  }

  /** Returns the result that speaks for all: the first of the gravest status. */
  public static Optional<RuleResult> gravest(List<RuleResult> results) {
    return results.stream()
        .min(Comparator.comparingInt(result -> GRAVEST_FIRST.indexOf(result.status())));
  }
}
