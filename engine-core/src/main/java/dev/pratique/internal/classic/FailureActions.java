package dev.pratique.internal.classic;

import dev.pratique.Action;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.ActionSelector;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the action of each rule of one policy: an override, the rule's own, the policy's, or
 * Audit.
 */
final class FailureActions {
  private record NamespaceOverride(
      List<Wildcard> namespaces, @Nullable LabelSelector selector, Action action) {
    boolean applies(Subject subject) {
      if (namespaces.isEmpty() && selector == null) {
        return false;
      }
      return (namespaces.isEmpty() || Wildcard.anyMatches(namespaces, subject.namespace()))
          && (selector == null || selector.matches(subject.namespaceLabels()));
    }
  }

  private final Field spec;
  private final Action lenient;

  FailureActions(Field spec) {
    this.spec = spec;
    // Kyverno warns about Audit failures only for a policy that enforces nothing.
    this.lenient =
        spec.get("emitWarning").booleanOr(false)
                && spec.get("rules").elements().stream().noneMatch(this::mayEnforce)
            ? Action.WARN
            : Action.AUDIT;
  }

  ActionSelector of(Field rule) {
    Action own = action(stated(rule));
    List<NamespaceOverride> overrides =
        overrides(rule).stream()
            .filter(entry -> entry.get("action").hasContent())
            .map(
                entry ->
                    new NamespaceOverride(
                        Wildcard.all(entry.get("namespaces").texts()),
                        entry.get("namespaceSelector").isPresent()
                            ? LabelSelector.compile(entry.get("namespaceSelector"))
                            : null,
                        action(entry.get("action"))))
            .toList();
    if (overrides.isEmpty()) {
      return subject -> own;
    }
    return subject ->
        overrides.stream()
            .filter(override -> override.applies(subject))
            .findFirst()
            .map(NamespaceOverride::action)
            .orElse(own);
  }

  private boolean mayEnforce(Field rule) {
    return enforces(stated(rule))
        || overrides(rule).stream().anyMatch(override -> enforces(override.get("action")));
  }

  private Field stated(Field rule) {
    return Stream.concat(
            Stream.of(rule.get("validate")), rule.get("verifyImages").elements().stream())
        .map(body -> body.get("failureAction"))
        .filter(Field::hasContent)
        .findFirst()
        .orElse(spec.get("validationFailureAction"));
  }

  private List<Field> overrides(Field rule) {
    Field own = rule.get("validate").get("failureActionOverrides");
    return (own.hasContent() ? own : spec.get("validationFailureActionOverrides")).elements();
  }

  private Action action(Field stated) {
    return enforces(stated) ? Action.ENFORCE : lenient;
  }

  // The lower-case spelling is deprecated, but still served.
  private static boolean enforces(Field stated) {
    return stated.text().equalsIgnoreCase("Enforce");
  }
}
