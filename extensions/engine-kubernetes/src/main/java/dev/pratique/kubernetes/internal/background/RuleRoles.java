package dev.pratique.kubernetes.internal.background;

import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Triggers;
import dev.pratique.spi.ApiResource;
import java.util.Set;
import java.util.stream.Stream;

/** Tells which reconciler a rule concerns. */
public final class RuleRoles {
  private RuleRoles() {}

  public static boolean changesOthers(Rule rule) {
    return rule.type() == Rule.Type.GENERATE || rule.type() == Rule.Type.MUTATE_EXISTING;
  }

  /** Returns whether the rule is a MutatingPolicy's way to reach the resources that predate it. */
  public static boolean mutatesWhatIsScanned(Rule rule) {
    return rule.type() == Rule.Type.MUTATE_EXISTING
        && !rule.definition().has("mutate")
        && !rule.definition().has("targetMatchConstraints");
  }

  public static boolean isReported(Rule rule) {
    return rule.type() == Rule.Type.VALIDATE || rule.type() == Rule.Type.VERIFY_IMAGES;
  }

  /** Returns whether watching stored resources would not give the rule's results. */
  static boolean escapesScans(Rule rule) {
    return isReported(rule)
        && (!rule.policy().appliesInBackground()
            || rule.triggers().stream().anyMatch(Triggers::isAnyKind));
  }

  /** Returns the kinds to watch for these rules. A wildcard would mean a watch on everything. */
  public static Set<ApiResource> namedKinds(Stream<Rule> rules, Catalog catalog) {
    return catalog.stored(
        rules
            .flatMap(rule -> rule.triggers().stream())
            .filter(it -> !Triggers.isAnyKind(it))
            .toList());
  }
}
