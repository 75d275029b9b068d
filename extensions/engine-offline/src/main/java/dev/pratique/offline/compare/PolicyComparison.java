package dev.pratique.offline.compare;

import dev.pratique.EvaluationOptions;
import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Phase;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.offline.internal.resource.ResourceDiff;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.offline.scenario.Scenario;
import java.util.List;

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
 * <p>PolicyEffects are compared, and messages and the names of rules are not. {@code toString()}
 * gives an account that leaves out the values of Secrets. Immutable.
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
  private final List<String> changedPolicies;
  private final String patchDifference;
  private final String otherDifference;

  private PolicyComparison(PolicyEffects before, PolicyEffects after) {
    this.before = before;
    this.after = after;
    this.changedPolicies = before.policiesThatDifferIn(after);
    this.patchDifference = ResourceDiff.withoutSecrets(before.resource(), after.resource());
    this.otherDifference = before.changesThatDifferIn(after);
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
    EvaluationOptions options = allPhases();
    return new PolicyComparison(
        new PolicyEffects(oldPolicies, scenario.evaluate(oldPolicies, resource, options)),
        new PolicyEffects(newPolicies, scenario.evaluate(newPolicies, resource, options)));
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
   * Returns the policies that both sets have by name, and that object in another way or in one set
   * only. The verdict hides such a change when another policy objects too.
   */
  public List<String> changedPolicies() {
    return changedPolicies;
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
            + Descriptions.section("Patched resource (- old, + new):", patchDifference)
            + Descriptions.section("Other resources (- old, + new):", otherDifference);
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
