package dev.pratique.internal.classic.exception;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.Rule;
import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.lint.PolicyChecks;
import dev.pratique.internal.classic.match.ResourceMatcher;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.validate.podsecurity.Exclusion;
import dev.pratique.internal.classic.validate.podsecurity.PodSecurityRule;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Exemption;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;

/** Lifts named rules, or single Pod Security controls of them, for the requests that it matches. */
public final class PolicyException implements Exemption, Exclusion.Source {
  private static final String SKIPPED = "rule is skipped due to policy exception";

  private record Rules(String policy, List<Wildcard> names) {}

  private final String name;
  private final String qualifiedName;
  private final List<Rules> rules;
  private final ResourceMatcher matcher;
  private final Conditions conditions;
  private final List<Exclusion> exclusions;
  private final boolean appliesInBackground;

  private PolicyException(ExceptionSpec exception, TemplateCompiler templates) {
    String namespace = exception.metadata().namespace();
    this.name = exception.metadata().name().text();
    this.qualifiedName = namespace.isEmpty() ? name : namespace + "/" + name;
    this.rules =
        exception.exceptions().stream()
            .map(
                entry ->
                    new Rules(entry.policyName().text(), Wildcard.all(entry.ruleNames().values())))
            .toList();
    this.matcher = ResourceMatcher.compile(exception.match());
    this.conditions = Conditions.compile(exception.conditions(), templates);
    this.exclusions = Exclusion.compile(exception.podSecurity());
    this.appliesInBackground = exception.background();
  }

  public static Exemption compile(Field document, Toolchain toolchain) {
    ExceptionSpec exception = ExceptionSpec.read(document);
    PolicyChecks.check(exception, toolchain.templates());
    return new PolicyException(exception, toolchain.templates());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String qualifiedName() {
    return qualifiedName;
  }

  @Override
  public List<Exclusion> exclusions() {
    return exclusions;
  }

  @Override
  public boolean attachesTo(CompiledRule rule) {
    String kind = rule.policy().kind();
    if (!kind.equals("ClusterPolicy") && !kind.equals("Policy")) {
      return false;
    }
    String policy = rule.policy().qualifiedName();
    return rules.stream()
        .anyMatch(
            entry -> entry.policy.equals(policy) && Wildcard.anyMatches(entry.names, rule.name()));
  }

  @Override
  public boolean covers(RuleContext context) {
    if (!appliesInBackground && context.environment().options().isBackgroundScan()) {
      return false;
    }
    try {
      return matcher.matchesStrictly(context.subject())
          && namesSubresource(context.subject())
          && conditions.test(context.scope());
    } catch (EvaluationException e) {
      // An exception that cannot be shown to apply leaves the rule in force.
      context
          .environment()
          .trace()
          .step(
              Explanation.Kind.EXCEPTION,
              "exception " + name + " cannot be evaluated: %v",
              TextNode.valueOf(e.getMessage()));
      return false;
    }
  }

  /** In a rule, {@code Pod} takes in ephemeral containers. An exception has to name them. */
  private boolean namesSubresource(Subject subject) {
    return !subject.subresource().equals("ephemeralcontainers")
        || matcher.triggers().stream()
            .anyMatch(kind -> Wildcard.matches(kind.subresource(), subject.subresource()));
  }

  @Override
  public boolean lifts(CompiledRule rule) {
    return exclusions.isEmpty() || !isPodSecurity(rule);
  }

  private static boolean isPodSecurity(CompiledRule rule) {
    return rule.body() instanceof PodSecurityRule;
  }

  /** Kyverno's wording depends on the type of rule, down to a missing space. */
  @Override
  public Outcome skipped(List<Exemption> lifting, RuleContext context) {
    if (isPodSecurity(context.rule())) {
      return Outcome.skip(SKIPPED + " " + qualifiedName).withExceptions(List.of(name));
    }
    String names =
        lifting.stream()
            .map(each -> each instanceof PolicyException own ? own.qualifiedName : each.name())
            .collect(joining(", "));
    return Outcome.skip(SKIPPED + (context.rule().type() == Rule.Type.GENERATE ? " " : "s") + names)
        .withExceptions(lifting.stream().map(Exemption::name).toList());
  }
}
