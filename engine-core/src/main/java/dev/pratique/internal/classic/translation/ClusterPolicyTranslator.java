package dev.pratique.internal.classic.translation;

import dev.pratique.internal.classic.exception.PolicyException;
import dev.pratique.internal.classic.model.CelSpec;
import dev.pratique.internal.classic.model.FailureActionSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.translation.NativeDraft;
import dev.pratique.internal.extension.translation.Translator;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Translates a ClusterPolicy whose only rule is {@code validate.cel}. Immutable. */
public record ClusterPolicyTranslator(
    PolicySpec policy,
    boolean hasAutogenRules,
    KindCatalog kinds,
    Function<Field, Optional<CelSupport>> cel)
    implements Translator {
  @Override
  public void translate(NativeDraft draft) {
    List<CelSpec> checks =
        policy.rules().stream().flatMap(rule -> rule.check(CelSpec.class).stream()).toList();
    draft.begin(
        "ValidatingAdmissionPolicy",
        "cpol-" + policy.metadata().name().text(),
        checks.stream().anyMatch(check -> check.generate().isOn()));
    if (policy.rules().size() != 1 || checks.isEmpty()) {
      draft.refuse("the policy has to have exactly one rule, with `validate.cel`");
      return;
    }
    RuleSpec rule = policy.rules().get(0);
    FailureActionSpec action = policy.failureActionOf(rule);
    draft.refuseIf(
        !rule.preconditions().isEmpty(),
        "the rule has `preconditions`; `celPreconditions` can be translated");
    draft.refuseIf(!action.overrides().isEmpty(), "the failure action has overrides");
    boolean ignoresErrors = policy.webhook().effectiveFailurePolicy().equals("Ignore");
    draft.spec().put("failurePolicy", ignoresErrors ? "Ignore" : "Fail");
    draft
        .binding()
        .set(
            "validationActions",
            Json.array(action.enforces() ? List.of("Deny") : List.of("Audit", "Warn")));
    cel.apply(rule.source().reportingTo(reportedAlready -> {}))
        .ifPresent(
            support ->
                support.translate(rule.source(), policy.webhook().matchConditionList(), draft));

    MatchTranslator match = new MatchTranslator(kinds, draft);
    match.include(rule.match());
    match.exclude(rule.exclude(), "`exclude`");
    for (PolicyException exception : draft.exceptions(PolicyException.class)) {
      String place = "exception `" + exception.name() + "`";
      draft.refuseIf(!exception.spec().conditions().isEmpty(), place + " has `conditions`");
      match.exclude(exception.spec().match(), place);
    }
    if (hasAutogenRules) {
      draft.noteGap("the rules that autogen made for Pod controllers");
    }
    if (ignoresErrors) {
      draft.noteGap(
          "an error in an expression fails the rule, but the API server ignores it under `failurePolicy: Ignore`");
    }
  }
}
