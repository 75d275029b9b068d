package dev.pratique.cel.internal.policy.binding;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.cel.internal.policy.match.ResourceMatcher;
import dev.pratique.cel.internal.policy.model.BindingSpec;
import dev.pratique.internal.extension.Attachment;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A ValidatingAdmissionPolicyBinding or MutatingAdmissionPolicyBinding. Immutable. */
public final class Binding implements Attachment {
  private final BindingSpec spec;
  private final ResourceMatcher matcher;

  public Binding(BindingSpec spec) {
    this.spec = spec;
    this.matcher = new ResourceMatcher(spec.match());
  }

  /**
   * Returns one outcome for each binding that covers the request. A policy with no binding at all
   * runs once, without parameters.
   *
   * @param body runs the policy with each of a binding's parameters
   */
  public static Outcome runEach(
      RuleContext context, Params params, Function<List<JsonNode>, Outcome> body) {
    List<Binding> bindings = context.attachments(Binding.class);
    if (bindings.isEmpty()) {
      return body.apply(Params.NONE);
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (Binding binding : bindings) {
      BindingSpec spec = binding.spec;
      context
          .environment()
          .trace()
          .step(Explanation.Kind.MATCH, "binding %v is tried", TextNode.valueOf(spec.name()));
      Outcome outcome;
      try {
        if (!binding.matcher.matches(context.subject())) {
          continue;
        }
        outcome = body.apply(params.find(spec.paramRef(), context));
      } catch (EvaluationException e) {
        outcome = Outcome.error("failed to configure binding: " + e.getMessage());
      }
      outcomes.add(
          outcome.map(
              result ->
                  result
                      .withAction(spec.actions().strictest())
                      .withProperties(Map.of("binding", spec.name()))));
    }
    return Outcome.all(outcomes);
  }

  @Override
  public boolean attachesTo(CompiledRule rule) {
    return rule.policy().kind().equals(spec.policyKind())
        && rule.policy().name().equals(spec.policyName());
  }
}
