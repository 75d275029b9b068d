package dev.pratique.internal.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Action;
import dev.pratique.Explanation;
import dev.pratique.Operation;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Exemption;
import dev.pratique.internal.extension.Guard;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.spi.VariableSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rule on one request: match, context, guards, exceptions, body. */
final class RuleRun implements RuleContext {
  private static final Outcome EXISTING_VIOLATION =
      Outcome.skip("skipping the rule evaluation as pre-existing violations are allowed");

  private final Slot slot;
  private final Subject subject;
  private final Action action;
  private final Evaluation evaluation;
  private Scope scope;
  private boolean isPastGuards;
  private List<Exemption> partialExemptions = List.of();

  RuleRun(Slot slot, RequestScope scope, Action action, Evaluation evaluation) {
    this.slot = slot;
    this.subject = scope.subject();
    this.scope = scope;
    this.action = action;
    this.evaluation = evaluation;
  }

  static boolean matches(CompiledRule rule, Subject subject) {
    Optional<String> namespace = rule.policy().namespace();
    if (namespace.isPresent() && !namespace.get().equals(subject.namespace())) {
      subject
          .environment()
          .trace()
          .step(
              Explanation.Kind.MATCH,
              "the policy is confined to namespace %v, and the resource is in %v",
              TextNode.valueOf(namespace.get()),
              TextNode.valueOf(subject.namespace()));
      return false;
    }
    return rule.matcher().matches(subject);
  }

  /** Runs a rule that {@link #matches}. */
  Outcome evaluate() {
    Outcome early = rule().body().settledEarly(this);
    if (early == null) {
      early = prepare();
    }
    if (early != null) {
      return early;
    }
    Outcome outcome = rule().body().evaluate(this);
    return outcome.fails() && mayExcuseExistingViolation() && oldObjectFails()
        ? EXISTING_VIOLATION
        : outcome;
  }

  /**
   * Lets a rule that {@link #matches} start what it will wait for, if it gets as far as its body.
   */
  void anticipate() {
    if (rule().body().settledEarly(this) == null && prepare() == null) {
      rule().body().anticipate(this);
    }
  }

  /** Returns the outcome if it is settled before the body. */
  private @Nullable Outcome prepare() {
    if (!rule().body().concerns(this)) {
      return Outcome.none();
    }
    scope = rule().body().bind(scope, this);
    Optional<VariableSource> outside = environment().options().variables();
    if (outside.isPresent() && rule().policy().dialect() == CompiledPolicy.Dialect.CLASSIC) {
      scope = scope.withValues(outside.get().variables(rule(), subject.request()));
    }
    scope = rule().context().bind(scope, this);
    List<Guard> guards = rule().guards();
    for (int i = 0; i < guards.size(); i++) {
      Outcome outcome = guards.get(i).check(this);
      if (outcome != null) {
        return outcome;
      }
    }
    isPastGuards = true;
    return slot.exemptions().isEmpty() ? null : applyExemptions();
  }

  /** Returns the rule's variables; null if it stopped at or before its guards. */
  @Nullable Scope scopePastGuards() {
    return isPastGuards ? scope : null;
  }

  private @Nullable Outcome applyExemptions() {
    List<Exemption> lifting = new ArrayList<>();
    partialExemptions = new ArrayList<>();
    for (Exemption exemption : slot.exemptions()) {
      boolean covers = exemption.covers(this);
      boolean lifts = exemption.lifts(rule());
      if (covers) {
        (lifts ? lifting : partialExemptions).add(exemption);
      }
      if (environment().trace().isOn()) {
        environment()
            .trace()
            .step(
                Explanation.Kind.EXCEPTION,
                "exception "
                    + exemption.name()
                    + (!covers
                        ? " does not cover the request"
                        : lifts ? " lifts the rule" : " lifts a part of the rule"));
      }
    }
    return lifting.isEmpty() ? null : lifting.get(0).skipped(lifting, this);
  }

  private boolean mayExcuseExistingViolation() {
    return subject.operation() == Operation.UPDATE
        && action == Action.ENFORCE
        && rule().allowsExistingViolations();
  }

  private boolean oldObjectFails() {
    environment()
        .trace()
        .step(
            Explanation.Kind.CONDITION,
            "the update fails, so the old object is checked as if it were created");
    RuleRun replay = on(Subject.of(subject.request().replayOfOldObject(), environment()));
    try {
      return matches(rule(), replay.subject) && replay.evaluate().fails();
    } catch (EvaluationException | AbortException e) {
      // Not knowing that the violation existed is no reason to admit it.
      return false;
    }
  }

  @Override
  public @Nullable Scope scopeOfOldObject() {
    JsonNode old = subject.request().oldObject();
    if (old == null || subject.operation() != Operation.UPDATE) {
      return null;
    }
    RuleRun before = on(subject.withResource(old));
    try {
      return matches(rule(), before.subject) && before.prepare() == null ? before.scope : null;
    } catch (EvaluationException e) {
      return null;
    }
  }

  private RuleRun on(Subject other) {
    return new RuleRun(slot, new RequestScope(other), action, evaluation);
  }

  @Override
  public CompiledRule rule() {
    return slot.rule();
  }

  @Override
  public Subject subject() {
    return subject;
  }

  @Override
  public Scope scope() {
    return scope;
  }

  @Override
  public boolean isMutating() {
    return slot.stage().isMutating();
  }

  @Override
  public Action action() {
    return action;
  }

  @Override
  public List<Exemption> exemptions() {
    return partialExemptions;
  }

  @Override
  public <T> List<T> attachments(Class<T> type) {
    return slot.attachments().isEmpty()
        ? List.of()
        : slot.attachments().stream().filter(type::isInstance).map(type::cast).toList();
  }

  @Override
  public <T> T shared(Object key, Class<T> type, Supplier<T> initial) {
    return evaluation.shared(key, type, initial);
  }
}
