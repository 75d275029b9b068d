package dev.pratique.internal.classic;

import dev.pratique.Action;
import dev.pratique.internal.classic.model.FailureActionSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.extension.ActionSelector;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out the action of each rule of one policy: an override, the rule's own, the policy's, or
 * Audit.
 */
final class FailureActions {
  private record NamespaceOverride(
      List<Wildcard> namespaces, @Nullable LabelSelector selector, Action action) {
    boolean applies(Subject subject) {

      return (namespaces.isEmpty() || Wildcard.anyMatches(namespaces, subject.namespace()))
          && (selector == null || selector.matches(subject.namespaceLabels()));
    }
  }

  private final PolicySpec policy;
  private final Action unlessEnforced;

  FailureActions(PolicySpec policy) {
    this.policy = policy;
    // Kyverno warns about Audit failures only for a policy that enforces nothing.
    this.unlessEnforced =
        policy.emitsWarnings() && policy.rules().stream().noneMatch(this::mayEnforce)
            ? Action.WARN
            : Action.AUDIT;
  }

  ActionSelector of(RuleSpec rule) {
    FailureActionSpec stated = policy.failureActionOf(rule);
    Action own = action(stated.enforces());
    List<NamespaceOverride> overrides =
        stated.overrides().stream()
            .filter(entry -> entry.action().hasContent())
            .map(this::compile)
            .toList();
    if (overrides.isEmpty()) {
      return ActionSelector.always(own);
    }
    return subject ->
        overrides.stream()
            .filter(override -> override.applies(subject))
            .findFirst()
            .map(NamespaceOverride::action)
            .orElse(own);
  }

  private NamespaceOverride compile(FailureActionSpec.ActionOverride entry) {
    return new NamespaceOverride(
        Wildcard.all(entry.namespaces().values()),
        entry
            .namespaceSelector()
            .map(selector -> LabelSelector.compile(selector.source()))
            .orElse(null),
        action(entry.enforces()));
  }

  private boolean mayEnforce(RuleSpec rule) {
    FailureActionSpec stated = policy.failureActionOf(rule);
    return stated.enforces()
        || stated.overrides().stream().anyMatch(FailureActionSpec.ActionOverride::enforces);
  }

  private Action action(boolean enforces) {
    return enforces ? Action.ENFORCE : unlessEnforced;
  }
}
