package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.CelSpec;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Has each part of the rules of one policy checked. */
final class RuleChecks {
  private final PolicySpec policy;
  private final PolicyBounds bounds;
  private final TemplateCompiler templates;
  private final boolean anyRuleHasTargets;

  RuleChecks(PolicySpec policy, PolicyBounds bounds, TemplateCompiler templates) {
    this.policy = policy;
    this.bounds = bounds;
    this.templates = templates;
    this.anyRuleHasTargets = policy.rules().stream().anyMatch(RuleSpec::hasTargets);
  }

  void check(RuleSpec rule) {
    boolean background = policy.background().isOn();
    boolean runsWithoutUser =
        background
            || rule.mutation()
                .filter(mutation -> policy.runsOnPolicyUpdate(mutation).isOn())
                .isPresent();
    CommonChecks.requireShortName(rule.name());
    match(rule, runsWithoutUser);
    VariableChecks.check(rule, runsWithoutUser, anyRuleHasTargets, templates);
    TargetChecks.check(rule, templates);
    ReferenceChecks.check(rule, templates);
    ContextChecks.check(rule);
    ConditionChecks.check(rule.preconditions());
    rule.validation().ifPresent(validation -> ValidationChecks.check(validation, bounds));
    rule.mutation()
        .ifPresent(
            mutation ->
                MutationChecks.check(mutation, policy.runsOnPolicyUpdate(mutation), bounds));
    rule.generation().ifPresent(generation -> GenerationChecks.check(generation, bounds));
    celPreconditions(rule);
    ImageChecks.check(rule, policy.failureAction().action().text());
    CoverageAdvice.give(rule, background);
  }

  private void match(RuleSpec rule, boolean runsWithoutUser) {
    MatchChecks.check(rule.match(), rule.exclude(), bounds);
    for (MatchBlock block : List.of(rule.match(), rule.exclude())) {
      if (runsWithoutUser) {
        block
            .userClauses()
            .forEach(
                clause ->
                    CommonChecks.reportNeedOfUser(
                        clause.refusedInCluster("invalid variable used"),
                        clause.key(),
                        Field::error));
      }
      for (Field kind : block.kinds()) {
        if (kind.text().equals("*")) {
          AnyKindChecks.check(kind, rule, policy.background().isOn());
        }
      }
    }
  }

  private static void celPreconditions(RuleSpec rule) {
    if (!rule.celPreconditions().isEmpty() && rule.check(CelSpec.class).isEmpty()) {
      // Kyverno accepts them in an image rule, and ignores them.
      FindingReporter severity = rule.imageChecks().isEmpty() ? Field::error : Field::warning;
      Field conditions = rule.celPreconditionList();
      severity.report(
          rule.imageChecks().isEmpty()
              ? conditions.refusedInCluster("celPrecondition can only be used with validate.cel")
              : conditions,
          Code.CONFLICTING_FIELDS,
          "`celPreconditions` is only for `validate.cel`",
          "use `preconditions`");
    }
  }
}
