package dev.pratique.internal.classic.cleanup;

import dev.pratique.Rule;
import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.context.ContextEntries;
import dev.pratique.internal.classic.lint.PolicyChecks;
import dev.pratique.internal.classic.match.ResourceMatcher;
import dev.pratique.internal.classic.model.CleanupSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.ContextBinder;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.value.cron.Cron;
import dev.pratique.internal.value.json.Json;

/** Compiles CleanupPolicy and ClusterCleanupPolicy: one rule, which passes for what is due. */
public final class CleanupPolicy {
  private static final Outcome DUE = Outcome.pass("the resource is due for deletion");
  private static final Outcome NOT_DUE = Outcome.skip("conditions not met");
  private static final Outcome MANAGED = Outcome.skip("the resource is managed by Kyverno");

  private CleanupPolicy() {}

  public static CompiledPolicy compile(Field document, Toolchain toolchain) {
    CleanupSpec policy = CleanupSpec.read(document);
    PolicyChecks.check(policy, toolchain.settings().kinds());
    ContextBinder entries = ContextEntries.compile(policy.context(), toolchain);
    Conditions conditions = Conditions.compile(policy.conditions(), toolchain.templates());
    CompiledRule.Builder rule =
        CompiledRule.builder(
                policy.spec(),
                Rule.Type.CLEANUP,
                ResourceMatcher.compile(policy.match(), policy.exclude()),
                context -> judge(context, conditions))
            .context(
                (scope, context) ->
                    entries.bind(scope.with("target", context.resource()), context));
    return CompiledPolicy.builder(document, CompiledPolicy.Dialect.CLASSIC)
        .namespaced(policy.isNamespaced())
        .admission(false)
        .background(false)
        .schedule(Cron.compile(policy.schedule())::next)
        .rule(rule)
        .build();
  }

  private static Outcome judge(RuleContext context, Conditions conditions) {
    // What a generate rule made is that rule's to delete.
    if (Json.text(context.subject().labels(), "app.kubernetes.io/managed-by").equals("kyverno")) {
      return MANAGED;
    }
    return conditions.test(context.scope()) ? DUE : NOT_DUE;
  }
}
