package dev.pratique.internal.classic;

import dev.pratique.internal.classic.autogen.Autogen;
import dev.pratique.internal.classic.context.ContextEntries;
import dev.pratique.internal.classic.lint.PolicyChecks;
import dev.pratique.internal.classic.match.ResourceMatcher;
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
  private final Field document;
  private final Field spec;
  private final Toolchain toolchain;
  private final FailureActions actions;
  private final Optional<Guard> matchConditions;
  private boolean dependsOnUser;

  private ClassicPolicyCompiler(Field document, Toolchain toolchain) {
    this.document = document;
    this.spec = document.get("spec");
    this.toolchain = toolchain;
    this.actions = new FailureActions(spec);
    Field conditions = spec.get("webhookConfiguration").get("matchConditions");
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
    return new ClassicPolicyCompiler(document, toolchain).compile(hasErrors);
  }

  private CompiledPolicy compile(Supplier<Boolean> hasErrors) {
    CompiledPolicy.Builder policy =
        CompiledPolicy.builder(document, CompiledPolicy.Dialect.CLASSIC);
    List<Autogen.Generated> generated = Autogen.expand(document);
    for (Field rule : spec.get("rules").elements()) {
      if (Autogen.looksGenerated(rule) && !generated.isEmpty()) {
        rule.get("name")
            .warning(
                Code.DUPLICATE_NAME,
                "rule `"
                    + rule.get("name").text()
                    + "` is replaced by the rules generated for Pod controllers",
                "remove it, or rename it to keep it");
      } else {
        compileRule(rule, ResourceMatcher.compile(rule)).ifPresent(policy::rule);
      }
    }
    // A generated rule would only repeat what is wrong with its origin.
    if (!hasErrors.get()) {
      generated.forEach(
          each ->
              compileRule(each.rule(), each.narrowing().apply(ResourceMatcher.compile(each.rule())))
                  .ifPresent(rule -> policy.rule(rule.generatedFrom(each.origin()))));
    }
    return policy
        .namespaced(document.get("kind").text().equals("Policy"))
        .failurePolicy(
            spec.get("webhookConfiguration")
                .get("failurePolicy")
                .textOr(spec.get("failurePolicy").text()))
        .admission(spec.get("admission").booleanOr(true))
        .background(
            spec.get("background").booleanOr(true)
                && !dependsOnUser
                && !PolicyChecks.usesUserVariables(spec, toolchain))
        .stopAfterOneRule(spec.get("applyRules").text().equals("One"))
        .emitWarnings(spec.get("emitWarning").booleanOr(false))
        .build();
  }

  private Optional<CompiledRule.Builder> compileRule(Field rule, Matcher matcher) {
    dependsOnUser |= matcher.dependsOnUser();
    ContextBinder context = ContextEntries.compile(rule.get("context"), toolchain);
    Optional<Guard> preconditions =
        rule.get("preconditions").hasContent()
            ? Optional.of(Preconditions.compile(rule.get("preconditions"), toolchain))
            : Optional.empty();
    return RuleBodies.compile(rule, toolchain)
        .map(
            body -> {
              CompiledRule.Builder builder =
                  CompiledRule.builder(rule, body.type(), matcher, body.body())
                      .context(context)
                      .action(actions.of(rule))
                      .allowExistingViolations(
                          body.excusesExistingViolations()
                              && rule.get("validate")
                                  .get("allowExistingViolations")
                                  .booleanOr(true));
              Field properties = rule.get("reportProperties");
              if (properties.hasContent()) {
                builder.reportProperties(new ReportProperties(properties, toolchain.templates()));
              }
              matchConditions.ifPresent(builder::guard);
              preconditions.ifPresent(builder::guard);
              return builder;
            });
  }
}
