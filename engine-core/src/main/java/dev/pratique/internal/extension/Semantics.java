package dev.pratique.internal.extension;

import dev.pratique.Action;
import dev.pratique.Diagnostic;
import dev.pratique.FailurePolicy;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Status;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What the results of a kind's policies mean, and how they are worded. The defaults are those of
 * Kyverno's CEL kinds. Kinds that share one instance share one denial message. Immutable.
 */
public interface Semantics {
  /** Returns whether an error of a rule that has a say in the answer denies the request. */
  default boolean errorDenies(StagedResult error) {
    return error.stage() == Stage.MUTATE
        ? error.policy().failurePolicy() == FailurePolicy.FAIL
        : error.action() == Action.ENFORCE;
  }

  /**
   * Returns the reason for a denial.
   *
   * @param results all that have these semantics in the call that denied; at least one denies
   */
  default String denial(Request request, List<StagedResult> results) {
    return results.stream()
        .filter(StagedResult::denies)
        .map(this::sentence)
        .distinct()
        .collect(Collectors.joining("; "));
  }

  /** Returns the warning that a result adds to an admitted request. */
  default Optional<String> warning(StagedResult result) {
    return result.isAdverse() && (result.action() != Action.AUDIT || result.stage() == Stage.MUTATE)
        ? Optional.of(sentence(result))
        : Optional.empty();
  }

  /** Returns a failure or an error as the client is told of it. */
  default String sentence(StagedResult result) {
    return "Policy "
        + result.policy().name()
        + (result.status() == Status.ERROR ? " error: " : " failed: ")
        + result.message();
  }

  /** Returns the {@code source} of report entries, by which dashboards group them. */
  default String reportSource() {
    return "kyverno";
  }

  /** Returns the {@code rule} of a result's report entry. */
  default String reportedRule(StagedResult result) {
    return result.rule().name();
  }

  /** Returns what Kyverno says of the kind of this policy, if it has deprecated it. */
  default Optional<String> deprecation(Policy policy) {
    return Optional.empty();
  }

  /** Returns what is wrong with replacing a stored policy by another version of it. */
  default List<Diagnostic> checkEdit(Policy earlier, Policy policy) {
    return List.of();
  }

  /** Returns the API version of the PolicyException that can excuse these policies. */
  default Optional<String> exceptionApiVersion() {
    return Optional.empty();
  }

  /** Returns whether Kyverno's command line makes up a Namespace that no file describes. */
  default boolean seesMadeUpNamespacesOffline() {
    return true;
  }

  /**
   * Returns whether Kyverno's command line shows generated resources with their tracking labels.
   */
  default boolean showsTrackingLabelsOffline() {
    return true;
  }
}
