package dev.pratique.offline.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.offline.internal.rule.CommandLineHabits;
import dev.pratique.spi.VariableSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Makes {@code namespaceObject} null for a namespace that no file describes, for the kinds of
 * policy for which Kyverno's command line does so.
 */
final class NullNamespaceObject implements VariableSource {
  private static final Map<String, JsonNode> NO_NAMESPACE =
      Map.of("namespaceObject", NullNode.getInstance());

  private final Optional<VariableSource> others;

  private NullNamespaceObject(Optional<VariableSource> others) {
    this.others = others;
  }

  static EvaluationOptions addTo(
      EvaluationOptions options,
      PolicySet policies,
      Request request,
      Predicate<String> isDescribed) {
    for (Policy policy : policies.policies()) {
      if (CommandLineHabits.nullsUndescribedNamespace(policy)) {
        return isDescribed.test(request.namespace())
            ? options
            : options.withVariables(new NullNamespaceObject(options.variables()));
      }
    }
    return options;
  }

  @Override
  public Map<String, JsonNode> variables(Rule rule, Request request) {
    if (CommandLineHabits.nullsUndescribedNamespace(rule.policy())) {
      return NO_NAMESPACE;
    }
    return others.isEmpty() ? Map.of() : others.get().variables(rule, request);
  }

  @Override
  public Map<String, JsonNode> elementVariables(Rule rule, int elementIndex) {
    return others.isEmpty() ? Map.of() : others.get().elementVariables(rule, elementIndex);
  }
}
