package dev.pratique.internal.classic;

import dev.pratique.internal.classic.autogen.Autogen;
import dev.pratique.internal.classic.context.ContextEntries;
import dev.pratique.internal.classic.lint.PolicyChecks;
import dev.pratique.internal.classic.match.ResourceMatcher;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.validate.Preconditions;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.ContextBinder;
import dev.pratique.internal.extension.Guard;
import dev.pratique.internal.extension.ReportProperties;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.match.Matcher;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Compiles one ClusterPolicy or Policy, with the rules generated from it for Pod controllers. */
public final class ClassicPolicyCompiler {
  private final PolicySpec spec;
  private final Toolchain toolchain;
  private final FailureActions actions;
  private final Optional<Guard> matchConditions;
  private boolean dependsOnUser;

  private ClassicPolicyCompiler(PolicySpec spec, Toolchain toolchain) {
    this.spec = spec;
    this.toolchain = toolchain;
    this.actions = new FailureActions(spec);
    Field conditions = spec.webhook().matchConditionList();
    this.matchConditions =
        conditions.hasContent()
            ? toolchain.cel(conditions).map(cel -> cel.compileMatchConditions(conditions))
            : Optional.empty();
  }

  /**
   * Compiles a policy.
   *
   * @param hasErrors says whether an error has been reported in this document so far
   */
  public static CompiledPolicy compile(
      Field document, Toolchain toolchain, Supplier<Boolean> hasErrors) {
    PolicySpec spec = PolicySpec.read(document);
    PolicyChecks.check(spec, toolchain.settings().kinds(), toolchain.templates());
    return new ClassicPolicyCompiler(spec, toolchain).compile(hasErrors);
  }

  private CompiledPolicy compile(Supplier<Boolean> hasErrors) {
    CompiledPolicy.Builder policy =
        CompiledPolicy.builder(spec.source(), CompiledPolicy.Dialect.CLASSIC);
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
        compileRule(rule, matcher(rule)).ifPresent(policy::rule);
      }
    }
    // A generated rule would only repeat what is wrong with its origin.
    if (!hasErrors.get()) {
      generated.forEach(
          each ->
              compileRule(each.rule(), each.narrowing().apply(matcher(each.rule())))
                  .ifPresent(rule -> policy.rule(rule.generatedFrom(each.origin().name().text()))));
    }
    return policy
        .namespaced(spec.isNamespaced())
        .failurePolicy(spec.webhook().effectiveFailurePolicy())
        .admission(spec.admission().isOn())
        .background(
            spec.background().isOn()
                && !dependsOnUser
                && !PolicyChecks.usesUserVariables(spec, toolchain.templates()))
        .stopAfterOneRule(spec.appliesOneRule())
        .emitWarnings(spec.emitsWarnings())
        .build();
  }

  private static Matcher matcher(RuleSpec rule) {
    return ResourceMatcher.compile(rule.match(), rule.exclude());
  }

  private Optional<CompiledRule.Builder> compileRule(RuleSpec rule, Matcher matcher) {
    dependsOnUser |= matcher.dependsOnUser();
    ContextBinder context = ContextEntries.compile(rule.context(), toolchain);
    Optional<Guard> preconditions =
        !rule.preconditions().isEmpty()
            ? Optional.of(Preconditions.compile(rule.preconditions(), toolchain))
            : Optional.empty();
    return RuleBodies.compile(rule, toolchain)
        .map(
            body -> {
              CompiledRule.Builder builder =
                  CompiledRule.builder(rule.source(), body.type(), matcher, body.body())
                      .context(context)
                      .action(actions.of(rule))
                      .allowExistingViolations(body.excusesExistingViolations());
              Field properties = rule.reportProperties();
              if (properties.hasContent()) {
                builder.reportProperties(new ReportProperties(properties, toolchain.templates()));
              }
              matchConditions.ifPresent(builder::guard);
              preconditions.ifPresent(builder::guard);
              return builder;
            });
  }
}
