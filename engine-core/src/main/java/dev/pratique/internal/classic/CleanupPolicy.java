package dev.pratique.internal.classic;

import dev.pratique.BackgroundSettings;
import dev.pratique.Rule;
import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.context.ContextEntries;
import dev.pratique.internal.classic.lint.PolicyChecks;
import dev.pratique.internal.classic.match.ResourceMatcher;
import dev.pratique.internal.classic.model.CleanupSpec;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.rule.ContextBinder;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.value.json.Json;

/** Compiles CleanupPolicy and ClusterCleanupPolicy: one rule, which passes for what is due. */
final class CleanupPolicy {
  private static final Outcome DUE = Outcome.pass("resource matched");
  private static final Outcome NOT_DUE = Outcome.fail("resource did not match");
  private static final Outcome MANAGED = Outcome.skip("the resource is managed by Kyverno");

  private record Deletion(String deletionPropagation) implements BackgroundSettings {}

  private CleanupPolicy() {}

  static CompiledPolicy.Builder compile(CleanupSpec policy, ClassicToolchain toolchain) {
    PolicyChecks.check(policy, toolchain.settings().kinds());
    ContextBinder entries = ContextEntries.compile(policy.context(), toolchain);
    Conditions conditions = Conditions.compile(policy.conditions(), toolchain.templates());
    ContextBinder withTarget =
        (scope, context) -> entries.bind(scope.with("target", context.resource()), context);
    RuleFrame frame = new RuleFrame(withTarget, null, null, null, false);
    return CompiledPolicy.builder(policy.spec().root())
        .namespaced(policy.isNamespaced())
        .admission(false)
        .dependsOnUser(false)
        .background(false)
        .schedule(policy.schedule())
        .rule(
            CompiledRule.builder(
                    policy.spec(),
                    Rule.Type.CLEANUP,
                    ResourceMatcher.compile(policy.match(), policy.exclude()),
                    new FramedRule(frame, context -> judge(context, conditions)))
                .background(new Deletion(policy.deletionPropagationPolicy().text())));
  }

  private static Outcome judge(ClassicContext context, Conditions conditions) {
    // Generated resources are left alone, since their generate rule manages them.
    if (Json.text(context.subject().labels(), "app.kubernetes.io/managed-by").equals("kyverno")) {
      return MANAGED;
    }
    return conditions.test(context.scope()) ? DUE : NOT_DUE;
  }
}
