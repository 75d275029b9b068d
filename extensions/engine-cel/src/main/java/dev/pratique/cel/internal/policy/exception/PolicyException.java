package dev.pratique.cel.internal.policy.exception;

import dev.pratique.Manifest;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.PartialException;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Exemption;
import dev.pratique.internal.extension.Exemptions;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Lifts the policies it names or, if it lists images or values, hands those to them. Immutable. */
public final class PolicyException implements Exemption, PartialException {
  private static final String PRIORITY = "polex.kyverno.io/priority";

  private record Reference(String kind, String name) {}

  private final Manifest manifest;
  private final String name;
  private final String qualifiedName;
  private final Set<Reference> policies = new HashSet<>();
  private final Conditions conditions;
  private final List<String> images;
  private final List<String> values;
  private final boolean reportsPass;
  private final int priority;

  public PolicyException(Field document, CelEnvironment names) {
    Field metadata = document.get("metadata");
    Field spec = document.get("spec");
    String namespace = metadata.get("namespace").text();
    this.manifest = document.manifest();
    this.name = metadata.get("name").text();
    this.qualifiedName = namespace.isEmpty() ? name : namespace + "/" + name;
    for (Field reference : spec.get("policyRefs").elements()) {
      policies.add(new Reference(reference.get("kind").text(), reference.get("name").text()));
    }
    this.conditions =
        Conditions.compile(spec.get("matchConditions"), new ExpressionCompiler(names));
    this.images = spec.get("images").texts();
    this.values = spec.get("allowedValues").texts();
    this.reportsPass = spec.get("reportResult").text().equals("pass");
    this.priority = priority(metadata.get("labels").get(PRIORITY));
  }

  /** Returns a body that runs unless an exception lifts it, and that sees the partial ones. */
  public static RuleBody guarding(RuleBody body) {
    return context -> {
      List<PolicyException> attached = context.attachments(PolicyException.class);
      if (attached.isEmpty()) {
        return body.evaluate(context);
      }
      Exemptions<PolicyException> found =
          Exemptions.covering(
              context, attached, each -> each.covers(context), PolicyException::liftsAll);
      return found.lifting().isEmpty()
          ? body.evaluate(context.withExemptions(found.partial()))
          : skipped(found.lifting());
    };
  }

  @Override
  public Manifest manifest() {
    return manifest;
  }

  @Override
  public Optional<Set<String>> policyNames() {
    return Optional.of(policies.stream().map(Reference::name).collect(Collectors.toSet()));
  }

  private static int priority(Field label) {
    try {
      return Integer.parseInt(label.textOr("0"));
    } catch (NumberFormatException e) {
      label.warning(
          Code.INVALID_VALUE,
          "the priority `" + label.text() + "` is no whole number, and counts as 0",
          "write a number such as \"10\"");
      return 0;
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<String> images() {
    return images;
  }

  @Override
  public List<String> values() {
    return values;
  }

  @Override
  public boolean attachesTo(CompiledRule rule) {
    CompiledPolicy policy = rule.policy();
    return policies.contains(new Reference(policy.kind(), policy.name()))
        || policies.contains(new Reference(policy.kind(), policy.qualifiedName()));
  }

  private boolean covers(RuleContext context) {
    try {
      return conditions.hold(new Run(context, MessageStyle.KYVERNO));
    } catch (CelException e) {
      throw new EvaluationException(
          "failed to evaluate exception " + qualifiedName + ": " + e.getMessage());
    }
  }

  private boolean liftsAll() {
    return images.isEmpty() && values.isEmpty();
  }

  private static Outcome skipped(List<PolicyException> all) {
    PolicyException foremost = all.get(0);
    for (PolicyException other : all) {
      foremost = other.priority > foremost.priority ? other : foremost;
    }
    String listed = all.stream().map(each -> each.qualifiedName).collect(Collectors.joining(", "));
    Outcome.Single outcome =
        foremost.reportsPass
            ? Outcome.pass("rule is passed due to policy exception: " + listed)
            : Outcome.skip("rule is skipped due to policy exception: " + listed);
    return outcome.withExceptions(all);
  }
}
