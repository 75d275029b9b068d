package dev.pratique.cel.internal.policy.binding;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Action;
import dev.pratique.Explanation;
import dev.pratique.cel.internal.policy.match.MatchConstraints;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A ValidatingAdmissionPolicyBinding or MutatingAdmissionPolicyBinding. Immutable. */
public final class Binding implements Attachment {
  private final String name;
  private final String policyKind;
  private final String policyName;
  private final MatchConstraints resources;
  private final @Nullable ParamRef params;
  private final Action action;

  public Binding(Field document) {
    Field spec = document.get("spec");
    this.name = document.get("metadata").get("name").text();
    this.policyKind = document.get("kind").text().replace("Binding", "");
    this.policyName = spec.get("policyName").text();
    this.resources = MatchConstraints.compile(spec.get("matchResources"));
    this.params = spec.get("paramRef").isPresent() ? new ParamRef(spec.get("paramRef")) : null;
    this.action = actionOf(spec);
    if (policyName.isEmpty()) {
      spec.error(Code.MISSING_FIELD, "the binding names no policy", "add `policyName`");
    }
  }

  /** Returns the strictest of a spec's {@code validationActions}; with none, a failure denies. */
  public static Action actionOf(Field spec) {
    List<String> actions = spec.get("validationActions").texts();
    if (actions.isEmpty() || actions.contains("Deny")) {
      return Action.ENFORCE;
    }
    return actions.contains("Warn") ? Action.WARN : Action.AUDIT;
  }

  /**
   * Returns one outcome for each binding that covers the request. A policy with no binding at all
   * runs once, without parameters.
   *
   * @param body runs the policy with each of a binding's parameters
   */
  public static Outcome runEach(
      RuleContext context, @Nullable ParamKind kind, Function<List<JsonNode>, Outcome> body) {
    List<Binding> bindings = context.attachments(Binding.class);
    if (bindings.isEmpty()) {
      return body.apply(ParamKind.NO_PARAMS);
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (Binding binding : bindings) {
      context
          .environment()
          .trace()
          .step(Explanation.Kind.MATCH, "binding %v is tried", TextNode.valueOf(binding.name));
      Outcome outcome;
      try {
        if (!binding.resources.matches(context.subject())) {
          continue;
        }
        outcome =
            body.apply(
                kind == null || binding.params == null
                    ? ParamKind.NO_PARAMS
                    : binding.params.find(kind, context));
      } catch (EvaluationException e) {
        outcome = Outcome.error("failed to configure binding: " + e.getMessage());
      }
      outcomes.add(
          outcome.map(
              result ->
                  result
                      .withAction(binding.action)
                      .withProperties(Map.of("binding", binding.name))));
    }
    return Outcome.all(outcomes);
  }

  @Override
  public Optional<Set<String>> policyNames() {
    return Optional.of(Set.of(policyName));
  }

  @Override
  public boolean attachesTo(CompiledRule rule) {
    return rule.policy().kind().equals(policyKind) && rule.policy().name().equals(policyName);
  }
}
