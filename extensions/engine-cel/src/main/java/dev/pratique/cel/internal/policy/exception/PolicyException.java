package dev.pratique.cel.internal.policy.exception;

import dev.pratique.Explanation;
import dev.pratique.Manifest;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.model.ExceptionSpec;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.PartialException;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Exemption;
import dev.pratique.internal.extension.Exemptions;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Shortcut;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.EvaluationException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lifts the policies it names or, if it lists images or values, hands those to them. Immutable. */
public final class PolicyException implements Exemption, PartialException {
  private final ExceptionSpec spec;
  private final Conditions conditions;

  public PolicyException(ExceptionSpec spec, ExpressionCompiler compiler) {
    this.spec = spec;
    this.conditions = new Conditions(spec.matchConditions(), compiler);
  }

  /** Returns a body that runs unless an exception lifts it, and that sees the partial ones. */
  public static RuleBody guarding(RuleBody body) {
    return new Guarded(body);
  }

  private record Guarded(RuleBody body) implements RuleBody {
    @Override
    public Outcome evaluate(RuleContext context) {
      List<PolicyException> attached = context.attachments(PolicyException.class);
      if (attached.isEmpty()) {
        return body.evaluate(context);
      }
      Exemptions<PolicyException> found =
          Exemptions.covering(
              context, attached, each -> each.covers(context), each -> each.spec.isFull());
      return found.lifting().isEmpty()
          ? body.evaluate(context.withExemptions(found.partial()))
          : skipped(found.lifting());
    }

    @Override
    public @Nullable Shortcut shortcut(Subject sample) {
      return body.shortcut(sample);
    }
  }

  public ExceptionSpec spec() {
    return spec;
  }

  @Override
  public Manifest manifest() {
    return spec.manifest();
  }

  @Override
  public Optional<Set<String>> policyNames() {
    return Optional.of(
        spec.policies().stream().map(ExceptionSpec.PolicyRef::name).collect(Collectors.toSet()));
  }

  @Override
  public String name() {
    return spec.name();
  }

  @Override
  public List<String> images() {
    return spec.images();
  }

  @Override
  public List<String> values() {
    return spec.allowedValues();
  }

  @Override
  public boolean attachesTo(CompiledRule rule) {
    CompiledPolicy policy = rule.policy();
    return spec.policies().contains(new ExceptionSpec.PolicyRef(policy.kind(), policy.name()))
        || spec.policies()
            .contains(new ExceptionSpec.PolicyRef(policy.kind(), policy.qualifiedName()));
  }

  private boolean covers(RuleContext context) {
    Optional<Instant> end = spec.expiresAt();
    if (end.isPresent() && context.environment().now().isAfter(end.get())) {
      context
          .environment()
          .trace()
          .step(Explanation.Kind.EXCEPTION, "exception " + name() + " expired at " + end.get());
      return false;
    }
    try {
      return conditions.hold(new ExceptionRun(context));
    } catch (CelException e) {
      throw new EvaluationException(
          "failed to evaluate exception " + spec.qualifiedName() + ": " + e.getMessage());
    }
  }

  private static Outcome skipped(List<PolicyException> all) {
    ExceptionSpec foremost = all.get(0).spec;
    for (PolicyException other : all) {
      foremost = other.spec.priority() > foremost.priority() ? other.spec : foremost;
    }
    String listed =
        all.stream().map(each -> each.spec.qualifiedName()).collect(Collectors.joining(", "));
    Outcome.Single outcome =
        foremost.reportsPass()
            ? Outcome.pass("rule is passed due to policy exception: " + listed)
            : Outcome.skip("rule is skipped due to policy exception: " + listed);
    return outcome.withExceptions(all);
  }

  /** Sources are read with the policy's rights, which a tenant's exception must not borrow. */
  private final class ExceptionRun extends Run {
    ExceptionRun(RuleContext context) {
      super(context, MessageStyle.KYVERNO);
    }

    @Override
    public void requireRightToRead() {
      if (context().isConfined(PolicyException.this)) {
        throw new CelException(
            "an exception that is confined to its namespace cannot read resources, images, URLs or"
                + " the global context");
      }
    }
  }
}
