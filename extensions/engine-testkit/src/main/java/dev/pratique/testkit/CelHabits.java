package dev.pratique.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.spi.VariableSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** How Kyverno's command line treats the CEL kinds, unlike a cluster. */
final class CelHabits {
  private static final Map<String, JsonNode> NO_NAMESPACE =
      Map.of("namespaceObject", NullNode.getInstance());

  private CelHabits() {}

  /** Makes {@code namespaceObject} null unless a file describes the namespace. */
  static EvaluationOptions addTo(
      EvaluationOptions options,
      PolicySet policies,
      Request request,
      Predicate<String> isDescribed) {
    for (Policy policy : policies.policies()) {
      if (!semantics(policy).seesMadeUpNamespacesOffline()) {
        return isDescribed.test(request.namespace())
            ? options
            : options.withVariables(new NoNamespace(options.variables()));
      }
    }
    return options;
  }

  private static Semantics semantics(Policy policy) {
    return ((CompiledPolicy) policy).semantics();
  }

  private record NoNamespace(Optional<VariableSource> others) implements VariableSource {
    @Override
    public Map<String, JsonNode> variables(Rule rule, Request request) {
      if (!semantics(rule.policy()).seesMadeUpNamespacesOffline()) {
        return NO_NAMESPACE;
      }
      return others.isEmpty() ? Map.of() : others.get().variables(rule, request);
    }

    @Override
    public Map<String, JsonNode> elementVariables(Rule rule, int elementIndex) {
      return others.isEmpty() ? Map.of() : others.get().elementVariables(rule, elementIndex);
    }
  }
}
