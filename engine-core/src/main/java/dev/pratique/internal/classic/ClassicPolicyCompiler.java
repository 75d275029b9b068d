package dev.pratique.internal.classic;

import dev.pratique.internal.classic.autogen.Autogen;
import dev.pratique.internal.classic.context.ContextEntries;
import dev.pratique.internal.classic.lint.PolicyChecks;
import dev.pratique.internal.classic.match.ResourceMatcher;
import dev.pratique.internal.classic.model.CelSpec;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.PodSecuritySpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.translation.ClusterPolicyTranslator;
import dev.pratique.internal.classic.validate.Preconditions;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.match.Matcher;
import java.util.List;
import java.util.Optional;

/** Compiles one ClusterPolicy or Policy, with the rules generated from it for Pod controllers. */
final class ClassicPolicyCompiler {
  private final PolicySpec spec;
  private final ClassicToolchain toolchain;
  private final FailureActions actions;
  private final Optional<CelSupport.MatchConditions> matchConditions;
  private boolean dependsOnUser;

  private ClassicPolicyCompiler(PolicySpec spec, ClassicToolchain toolchain) {
    this.spec = spec;
    this.toolchain = toolchain;
    this.actions = new FailureActions(spec);
    Field conditions = spec.webhook().matchConditionList();
    this.matchConditions =
        conditions.hasContent()
            ? toolchain.cel(conditions).map(cel -> cel.compileMatchConditions(conditions))
            : Optional.empty();
  }

  static CompiledPolicy.Builder compile(PolicySpec spec, ClassicToolchain toolchain) {
    PolicyChecks.check(spec, toolchain.settings().kinds(), toolchain.templates());
    return new ClassicPolicyCompiler(spec, toolchain).compile();
  }

  private CompiledPolicy.Builder compile() {
    CompiledPolicy.Builder policy = CompiledPolicy.builder(spec.source());
    List<Autogen.Generated> generated = Autogen.expand(spec);
    for (RuleSpec rule : spec.rules()) {
      if (Autogen.looksGenerated(rule) && !generated.isEmpty()) {
        rule.name()
            .warning(
                Code.DUPLICATE_NAME,
                "rule `"
                    + rule.name().text()
                    + "` is replaced by the rules generated for Pod controllers",
                "remove it, or rename it to keep it");
      } else {
        policy.rule(compileRule(rule, matcher(rule)));
      }
    }
    if (spec.source().documentHasErrors()) {
      // Rules from autogen still have to run, but their diagnostics would repeat the written
      // rule's.
      generated = Autogen.expand(PolicySpec.read(spec.source().reportingTo(repeated -> {})));
    }
    for (Autogen.Generated each : generated) {
      policy.rule(
          compileRule(each.rule(), each.narrowing().apply(matcher(each.rule())))
              .generatedFrom(each.origin().name().text()));
    }
    dependsOnUser |= PolicyChecks.usesUserVariables(spec, toolchain.templates());
    return policy
        .namespaced(spec.isNamespaced())
        .failurePolicy(spec.webhook().effectiveFailurePolicy())
        .admission(spec.admission().isOn())
        .background(spec.background().isOn() && !dependsOnUser)
        .dependsOnUser(
            dependsOnUser
                || matchConditions.isPresent()
                || spec.rules().stream()
                    .anyMatch(ClassicPolicyCompiler::mayReadUserOutsideVariables))
        .webhook(new PolicyWebhook(spec.webhook()))
        .autogenStatus(() -> Autogen.status(spec))
        .translator(
            new ClusterPolicyTranslator(
                spec, !generated.isEmpty(), toolchain.settings().kinds(), toolchain::cel))
        .stopAfterOneRule(spec.appliesOneRule())
        .emitWarnings(spec.emitsWarnings());
  }

  /** CEL and assertion trees read the request without {@code {{ }}}. */
  private static boolean mayReadUserOutsideVariables(RuleSpec rule) {
    return rule.check(CelSpec.class).isPresent() || rule.check(CheckSpec.Assert.class).isPresent();
  }

  private static Matcher matcher(RuleSpec rule) {
    return ResourceMatcher.compile(rule.match(), rule.exclude());
  }

  private CompiledRule.Builder compileRule(RuleSpec rule, Matcher matcher) {
    dependsOnUser |= matcher.dependsOnUser();
    Field properties = rule.reportProperties();
    RuleFrame frame =
        new RuleFrame(
            ContextEntries.compile(rule.context(), toolchain),
            matchConditions.orElse(null),
            rule.preconditions().isEmpty()
                ? null
                : Preconditions.compile(rule.preconditions(), toolchain),
            properties.hasContent()
                ? new ReportProperties(properties, toolchain.templates())
                : null,
            rule.body() instanceof ValidationSpec validation
                && validation.check() instanceof PodSecuritySpec);
    RuleBodies.Body body = RuleBodies.compile(rule, frame, toolchain);
    CompiledRule.Builder compiled =
        CompiledRule.builder(rule.source(), body.type(), matcher, body.body())
            .action(actions.of(rule))
            .checks(
                rule.check(CelSpec.class).stream()
                    .flatMap(cel -> cel.expressions().stream())
                    .map(CelSpec.Validation::expression)
                    .toList())
            .canPass(
                rule.check(CheckSpec.Deny.class)
                    .filter(deny -> deny.conditions().isEmpty())
                    .isEmpty());
    return rule.generation().isPresent() || rule.hasTargets()
        ? compiled.background(RuleBackground.of(spec, rule))
        : compiled;
  }
}
