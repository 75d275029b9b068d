package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.CleanupSpec;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.model.GlobalContextSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.value.kind.KindCatalog;

/**
 * Reports what Kyverno refuses in a document of the group {@code kyverno.io}, unless the schema,
 * the model or the compiler of that part does. What Kyverno's command line refuses is an error.
 * What only its webhook refuses, or what it warns about, is a warning.
 */
public final class PolicyChecks {
  private PolicyChecks() {}

  public static void check(PolicySpec policy, KindCatalog kinds, TemplateCompiler templates) {
    PolicyBounds bounds = new PolicyBounds(policy.namespace(), kinds);
    SpecChecks.check(policy, bounds);
    RuleChecks rules = new RuleChecks(policy, bounds, templates);
    policy.rules().forEach(rules::check);
  }

  public static void check(CleanupSpec policy, KindCatalog kinds) {
    CleanupChecks.check(policy, new PolicyBounds(policy.namespace(), kinds));
  }

  public static void check(ExceptionSpec exception, TemplateCompiler templates) {
    ExceptionChecks.check(exception, templates);
  }

  public static void check(GlobalContextSpec entry) {
    entry
        .call()
        .map(GlobalContextSpec.RepeatedCall::request)
        .filter(call -> !call.data().isEmpty() && !call.method().equals("POST"))
        .ifPresent(
            call ->
                FindingReporter.IN_CLUSTER.report(
                    call.source(),
                    Code.CONFLICTING_FIELDS,
                    "`data` is only sent with a POST",
                    "set `method: POST`, or remove `data`"));
  }

  /** Returns whether a policy has a variable that only a request with a user can fill. */
  public static boolean usesUserVariables(PolicySpec policy, TemplateCompiler templates) {
    return VariableChecks.mentionsUser(policy.spec().json(), templates);
  }
}
