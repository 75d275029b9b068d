package dev.pratique.kubernetes.internal.background;

import dev.pratique.BackgroundSettings;
import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Triggers;
import dev.pratique.spi.ApiResource;
import java.util.Set;
import java.util.stream.Stream;

/** Tells which reconciler a rule concerns. */
public final class RuleRoles {
  private static final String NO_REPORTS = "reports.kyverno.io/disabled";

  private RuleRoles() {}

  public static boolean changesOthers(Rule rule) {
    return rule.type() == Rule.Type.GENERATE || rule.type() == Rule.Type.MUTATE_EXISTING;
  }

  /** Returns whether admission requests set off the rule's changes to other resources. */
  public static boolean isTriggered(Rule rule) {
    return changesOthers(rule) && rule.policy().appliesAtAdmission() && rule.appliesAtAdmission();
  }

  /** Returns whether the rule can run for a lost request. A stored resource names no user. */
  public static boolean canBeCaughtUp(Rule rule) {
    return isTriggered(rule) && !rule.policy().dependsOnUser();
  }

  /**
   * Returns whether an update's old object has to be kept for the rule. One that synchronizes is
   * not selected by it, or its targets would outlast the label that asked for them.
   */
  public static boolean needsOldObject(Rule rule) {
    BackgroundSettings settings = rule.background();
    return settings.readsOldObject() || (settings.selectsByOldObject() && !settings.synchronizes());
  }

  public static boolean checks(Rule rule) {
    return rule.type() == Rule.Type.VALIDATE || rule.type() == Rule.Type.VERIFY_IMAGES;
  }

  /** Returns whether the rule is that of a MutatingPolicy with targets, which get a result each. */
  public static boolean reportsOnTargets(Rule rule) {
    return rule.type() == Rule.Type.MUTATE_EXISTING
        && rule.name().isEmpty()
        && !rule.background().mutatesScannedResource();
  }

  /** Returns whether the policy has not opted out of reports. */
  public static boolean isReported(Policy policy) {
    return !policy.labels().containsKey(NO_REPORTS);
  }

  /** Returns the kinds to watch for these rules. A wildcard would mean a watch on everything. */
  public static Set<ApiResource> namedKinds(Stream<Rule> rules, Catalog catalog) {
    return catalog.stored(
        rules
            .flatMap(rule -> rule.triggers().stream())
            .filter(trigger -> !Triggers.isAnyKind(trigger))
            .toList());
  }
}
