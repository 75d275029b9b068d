package dev.pratique.internal.classic.exception;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.Manifest;
import dev.pratique.Rule;
import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.lint.PolicyChecks;
import dev.pratique.internal.classic.match.ResourceMatcher;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.validate.podsecurity.Exclusion;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Exemption;
import dev.pratique.internal.extension.Exemptions;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Lifts named rules, or single Pod Security controls of them, for the requests that it matches. */
public final class PolicyException implements Exemption, Exclusion.Source {
  private static final String SKIPPED = "rule is skipped due to policy exception";

  private record Rules(String policy, List<Wildcard> names) {}

  private final ExceptionSpec spec;
  private final Manifest manifest;
  private final String name;
  private final String qualifiedName;
  private final List<Rules> rules;
  private final ResourceMatcher matcher;
  private final Conditions conditions;
  private final List<Exclusion> exclusions;
  private final boolean appliesInBackground;

  private PolicyException(ExceptionSpec exception, TemplateCompiler templates) {
    String namespace = exception.metadata().namespace();
    this.spec = exception;
    this.manifest = exception.metadata().name().manifest();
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

  public static Exemption compile(ExceptionSpec exception, ClassicToolchain toolchain) {
    PolicyChecks.check(exception, toolchain.templates());
    return new PolicyException(exception, toolchain.templates());
  }

  /**
   * Runs a body unless an exception lifts the rule. The body sees the partial ones.
   *
   * @param ofRequest the variables without the rule's context entries, which a tenant's exception
   *     may not read: they are loaded with the policy's rights
   */
  public static Outcome guard(
      ClassicContext context, Scope ofRequest, boolean isPodSecurity, ClassicBody body) {
    if (context.attachments(PolicyException.class).isEmpty()) {
      return body.evaluate(context);
    }
    Exemptions<PolicyException> found = covering(context, ofRequest, isPodSecurity);
    return found.lifting().isEmpty()
        ? body.evaluate(
            new ClassicContext(context.withExemptions(found.partial()), context.scope()))
        : skipped(found.lifting(), context.rule(), isPodSecurity);
  }

  /** Returns whether an exception lifts the rule. */
  public static boolean lift(ClassicContext context, Scope ofRequest, boolean isPodSecurity) {
    return !covering(context, ofRequest, isPodSecurity).lifting().isEmpty();
  }

  private static Exemptions<PolicyException> covering(
      ClassicContext context, Scope ofRequest, boolean isPodSecurity) {
    return Exemptions.covering(
        context,
        context.attachments(PolicyException.class),
        each -> each.covers(context, ofRequest),
        each -> each.exclusions.isEmpty() || !isPodSecurity);
  }

  public ExceptionSpec spec() {
    return spec;
  }

  @Override
  public Manifest manifest() {
    return manifest;
  }

  @Override
  public Optional<Set<String>> policyNames() {
    return Optional.of(rules.stream().map(Rules::policy).collect(Collectors.toSet()));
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

  private boolean covers(ClassicContext context, Scope ofRequest) {
    if (!appliesInBackground && context.environment().options().isBackgroundScan()) {
      return false;
    }
    try {
      return matcher.matchesStrictly(context.subject())
          && (conditions.isEmpty()
              || conditions.test(context.isConfined(this) ? ofRequest : context.scope()));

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

  /** Kyverno's wording depends on the type of rule, down to a missing space. */
  private static Outcome skipped(List<PolicyException> lifting, Rule rule, boolean isPodSecurity) {
    if (isPodSecurity) {
      return Outcome.skip(SKIPPED + " " + lifting.get(0).qualifiedName)
          .withExceptions(lifting.subList(0, 1));
    }
    String names = lifting.stream().map(PolicyException::qualifiedName).collect(joining(", "));
    return Outcome.skip(SKIPPED + (rule.type() == Rule.Type.GENERATE ? " " : "s") + names)
        .withExceptions(lifting);
  }
}
