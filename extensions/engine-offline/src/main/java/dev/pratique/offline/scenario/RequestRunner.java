package dev.pratique.offline.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationMode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.User;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the requests for one resource that the values ask for, and has them decided. */
final class RequestRunner {
  private final ValuesFile values;
  private final @Nullable User user;
  private final Predicate<String> isNamespaceDescribed;

  RequestRunner(ValuesFile values, @Nullable User user, Predicate<String> isNamespaceDescribed) {
    this.values = values;
    this.user = user;
    this.isNamespaceDescribed = isNamespaceDescribed;
  }

  EvaluationOptions addValuesTo(EvaluationOptions options) {
    return values.hasVariables() ? options.withVariables(values) : options;
  }

  List<Decision> evaluate(PolicySet policies, JsonNode resource, EvaluationOptions options) {
    List<Decision> decisions = asResource(policies, resource, addValuesTo(options));
    for (Policy policy : policies.policies()) {
      if (policy.mode() == EvaluationMode.JSON) {
        JsonNode patched = decisions.get(decisions.size() - 1).patchedResource();
        Decision asPayload = policies.evaluate(Request.payload(patched), addValuesTo(options));
        return Stream.concat(decisions.stream(), Stream.of(asPayload)).toList();
      }
    }
    return decisions;
  }

  private List<Decision> asResource(
      PolicySet policies, JsonNode written, EvaluationOptions options) {
    if (!values.hasVariables()) {
      return List.of(decide(policies, request(RequestValues.NONE, written, written), options));
    }
    Map<RequestValues, List<Policy>> groups = new LinkedHashMap<>();
    String name = Json.text(written.path("metadata"), "name");
    for (Policy policy : policies.policies()) {
      groups
          .computeIfAbsent(
              RequestValues.among(values.forResource(policy, name)), absent -> new ArrayList<>())
          .add(policy);
    }
    if (groups.size() <= 1) {
      RequestValues shared = groups.keySet().stream().findFirst().orElse(RequestValues.NONE);
      return List.of(decide(policies, request(shared, written, written), options));
    }
    List<Decision> decisions = new ArrayList<>();
    JsonNode current = written;
    for (EvaluationOptions pass : mutationFirst(options)) {
      for (Map.Entry<RequestValues, List<Policy>> group : groups.entrySet()) {
        EvaluationOptions some =
            pass.withPolicies(
                policy -> group.getValue().contains(policy) && options.includes(policy));
        Decision decision = decide(policies, request(group.getKey(), written, current), some);
        decisions.add(decision);
        current = decision.patch().isEmpty() ? current : decision.patchedResource();
      }
    }
    return List.copyOf(decisions);
  }

  private Decision decide(PolicySet policies, Request request, EvaluationOptions options) {
    return policies.evaluate(
        request, NullNamespaceObject.addTo(options, policies, request, isNamespaceDescribed));
  }

  private static List<EvaluationOptions> mutationFirst(EvaluationOptions options) {
    Phase[] later =
        options.phases().stream().filter(phase -> phase != Phase.MUTATE).toArray(Phase[]::new);
    return later.length == 0 || later.length == options.phases().size()
        ? List.of(options)
        : List.of(options.withPhases(Phase.MUTATE), options.withPhases(later[0], later));
  }

  private Request request(RequestValues shape, JsonNode written, JsonNode current) {
    Request request = values.withSubresource(shape.request(written, current));
    return user == null ? request : request.withUser(user);
  }
}
