package dev.pratique.offline.compare;

import dev.pratique.EvaluationOptions;
import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.offline.internal.resource.ResourceDiff;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.offline.scenario.Scenario;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What old and new policies make of one request: for an upgrade, or a move to the CEL kinds.
 *
 * <pre>{@code
 * PolicyComparison comparison = PolicyComparison.of(oldPolicies, newPolicies, Request.create(pod));
 * if (comparison.differs()) {
 *   System.out.println(comparison);
 * }
 * }</pre>
 *
 * <p>Effects are compared, and messages and the names of rules are not. {@code toString()} gives an
 * account that leaves out the values of Secrets. Immutable.
 */
@Incubating
public final class PolicyComparison {
  /** What a request comes to. More constants may be added. */
  public enum Verdict {
    /** It is admitted, and no rule objects. */
    ALLOWED,
    /** It is admitted, but a rule fails or warns. */
    FLAGGED,
    /** It is admitted, but a rule cannot be evaluated. */
    ALLOWED_WITH_ERROR,
    /** A rule fails and denies it. */
    DENIED,
    /** It is denied only because a rule cannot be evaluated. */
    DENIED_BY_ERROR
  }

  private final PolicyEffects before;
  private final PolicyEffects after;
  private final List<RuleChange> changes;
  private final List<String> changedPolicies;
  private final String patchDifference;
  private final String otherDifference;

  private PolicyComparison(PolicyEffects before, PolicyEffects after) {
    this.before = before;
    this.after = after;

    this.patchDifference = ResourceDiff.withoutSecrets(before.resource(), after.resource());
    this.otherDifference = before.changesThatDifferIn(after);
    boolean writesDiffer = !patchDifference.isEmpty() || !otherDifference.isEmpty();
    List<RuleChange> all =
        RuleChange.between(
            before, after, new RulePairs(before.policies(), after.policies()), writesDiffer);
    Set<String> inBoth =
        before.policies().policies().stream()
            .map(Policy::qualifiedName)
            .collect(Collectors.toCollection(HashSet::new));
    inBoth.retainAll(
        after.policies().policies().stream()
            .flatMap(policy -> Stream.of(policy.qualifiedName(), RulePairs.sourceOf(policy)))
            .collect(Collectors.toSet()));
    this.changedPolicies =
        all.stream()
            .filter(change -> !change.message().isEmpty())
            .map(RuleChange::policy)
            .filter(inBoth::contains)
            .distinct()
            .toList();
    // A policy that has only been renamed is no news.
    this.changes =
        all.stream()
            .filter(
                change ->
                    inBoth.contains(change.policy())
                        || writesDiffer
                        || verdict(before) != verdict(after))
            .toList();
  }

  /** Decides a request with both sets, in every phase. */
  public static PolicyComparison of(PolicySet oldPolicies, PolicySet newPolicies, Request request) {
    return of(oldPolicies, newPolicies, request, allPhases());
  }

  /**
   * Decides a request with both sets, under other options: a background scan, or given variables.
   */
  public static PolicyComparison of(
      PolicySet oldPolicies, PolicySet newPolicies, Request request, EvaluationOptions options) {
    return new PolicyComparison(
        new PolicyEffects(oldPolicies, List.of(oldPolicies.evaluate(request, options))),
        new PolicyEffects(newPolicies, List.of(newPolicies.evaluate(request, options))));
  }

  /**
   * Decides a resource with both sets, under a scenario.
   *
   * @throws InvalidInputException if the document is no Kubernetes resource
   */
  public static PolicyComparison of(
      PolicySet oldPolicies, PolicySet newPolicies, Scenario scenario, Manifest resource) {
    return of(oldPolicies, newPolicies, scenario, resource, allPhases());
  }

  /**
   * Decides a resource with both sets, under a scenario and other options.
   *
   * @throws InvalidInputException if the document is no Kubernetes resource
   */
  public static PolicyComparison of(
      PolicySet oldPolicies,
      PolicySet newPolicies,
      Scenario scenario,
      Manifest resource,
      EvaluationOptions options) {
    return new PolicyComparison(
        new PolicyEffects(oldPolicies, scenario.evaluate(oldPolicies, resource, options)),
        new PolicyEffects(newPolicies, scenario.evaluate(newPolicies, resource, options)));
  }

  /**
   * Returns a test for the policies with some names, and for those that were converted from them.
   */
  public static Predicate<Policy> named(Collection<String> names) {
    return policy ->
        Stream.of(policy.name(), policy.qualifiedName(), RulePairs.sourceOf(policy))
            .anyMatch(names::contains);
  }

  private static EvaluationOptions allPhases() {
    return EvaluationOptions.defaults().withPhases(Phase.MUTATE, Phase.values());
  }

  /** Returns the request. */
  public Request request() {
    return before.request();
  }

  /** Returns whether anything below differs. */
  public boolean differs() {
    return oldVerdict() != newVerdict()
        || patchDiffers()
        || otherResourcesDiffer()
        || !changedPolicies.isEmpty();
  }

  /** Returns the verdict of the old policies. */
  public Verdict oldVerdict() {
    return verdict(before);
  }

  /** Returns the verdict of the new policies. */
  public Verdict newVerdict() {
    return verdict(after);
  }

  /** Returns whether the resource is another after mutation. */
  public boolean patchDiffers() {
    return !patchDifference.isEmpty();
  }

  /**
   * Returns whether other resources are generated or changed, or the deletion that is due differs.
   */
  public boolean otherResourcesDiffer() {
    return !otherDifference.isEmpty();
  }

  /**
   * Returns the policies that both sets have, by name or as a conversion, and that object in
   * another way or in one set only. The verdict hides such a change when another policy objects
   * too.
   */
  public List<String> changedPolicies() {
    return changedPolicies;
  }

  /** Returns the results that changed, with old and new rules paired. */
  public List<RuleChange> changes() {
    return changes;
  }

  /** Returns how the patched and the other resources differ, as lines; empty if they do not. */
  public String writtenDifferences() {
    return (Descriptions.section("Patched resource (- old, + new):", patchDifference)
            + Descriptions.section("Other resources (- old, + new):", otherDifference))
        .replace("\n\n", "\n")
        .strip();
  }

  /** Returns whether any rule of either set matched. If none did, agreement says nothing. */
  public boolean isMatched() {
    return !before.results().isEmpty() || !after.results().isEmpty();
  }

  @Override
  public String toString() {
    boolean objectionsDiffer = oldVerdict() != newVerdict() || !changedPolicies.isEmpty();
    String sections =
        (objectionsDiffer
                ? Descriptions.section("Old policies:", before.objections())
                    + Descriptions.section("New policies:", after.objections())
                : "")
            + (writtenDifferences().isEmpty() ? "" : "\n" + writtenDifferences());
    String verdicts =
        oldVerdict() == newVerdict()
            ? Descriptions.word(oldVerdict()) + " as before"
            : Descriptions.word(oldVerdict()) + " -> " + Descriptions.word(newVerdict());
    return Descriptions.subject(request())
        + ": "
        + verdicts
        + sections.replace("\n\n", "\n").replace("\n", "\n  ");
  }

  private static Verdict verdict(PolicyEffects effects) {
    List<RuleResult> problems = effects.problems();
    if (problems.stream().anyMatch(RuleResult::denies)) {
      return problems.stream()
              .anyMatch(result -> result.denies() && result.status() != Status.ERROR)
          ? Verdict.DENIED
          : Verdict.DENIED_BY_ERROR;
    }
    if (problems.stream().anyMatch(result -> result.status() == Status.ERROR)) {
      return Verdict.ALLOWED_WITH_ERROR;
    }
    return problems.isEmpty() ? Verdict.ALLOWED : Verdict.FLAGGED;
  }
}
