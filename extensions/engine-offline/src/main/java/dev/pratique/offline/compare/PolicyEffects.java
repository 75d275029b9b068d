package dev.pratique.offline.compare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.offline.internal.resource.Normalization;
import dev.pratique.offline.internal.resource.ResourceDiff;
import dev.pratique.offline.internal.resource.ResourceId;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that a policy set did with one resource, in one decision or in several. */
record PolicyEffects(PolicySet policies, List<Decision> decisions) {
  Request request() {
    return decisions.get(0).request();
  }

  JsonNode resource() {
    return decisions.get(decisions.size() - 1).patchedResource();
  }

  List<RuleResult> results() {
    return decisions.stream().flatMap(decision -> decision.results().stream()).toList();
  }

  /** Returns the results that object. A cleanup rule's failure only says that nothing is due. */
  List<RuleResult> problems() {
    return results().stream()
        .filter(result -> result.status() != Status.PASS && result.status() != Status.SKIP)
        .filter(
            result -> result.rule().type() != Rule.Type.CLEANUP || result.status() == Status.ERROR)
        .toList();
  }

  /** Returns a line for each problem. */
  String objections() {
    return problems().stream()
        .map(
            result ->
                Descriptions.name(result.rule())
                    + ": "
                    + Descriptions.word(result.status())
                    + ": "
                    + result.message().strip())
        .collect(Collectors.joining("\n"));
  }

  List<String> policiesThatDifferIn(PolicyEffects other) {
    Map<String, Set<String>> mine = objectionsByPolicy();
    Map<String, Set<String>> theirs = other.objectionsByPolicy();
    return Stream.concat(mine.keySet().stream(), theirs.keySet().stream())
        .distinct()
        .sorted()
        .filter(
            name ->
                !Objects.equals(mine.get(name), theirs.get(name)) && has(name) && other.has(name))
        .toList();
  }

  /** Returns how the generated, changed and deleted resources differ; empty if they do not. */
  String changesThatDifferIn(PolicyEffects other) {
    Map<ResourceId, List<JsonNode>> mine = changes();
    Map<ResourceId, List<JsonNode>> theirs = other.changes();
    Set<ResourceId> all = new LinkedHashSet<>(mine.keySet());
    all.addAll(theirs.keySet());
    StringBuilder text = new StringBuilder();
    for (ResourceId id : all) {
      text.append(
          difference(id, mine.getOrDefault(id, List.of()), theirs.getOrDefault(id, List.of())));
    }
    if (isDue() != other.isDue()) {
      text.append(isDue() ? "- " : "+ ")
          .append(Descriptions.subject(request()))
          .append(" is deleted\n");
    }
    return text.toString();
  }

  // Several rules may write one resource, each its own version of it.
  private static String difference(ResourceId id, List<JsonNode> minus, List<JsonNode> plus) {
    if (minus.isEmpty() || plus.isEmpty()) {
      return (plus.isEmpty() ? "- " : "+ ") + id + "\n";
    }
    StringBuilder fields = new StringBuilder();
    for (int i = 0; i < Math.max(minus.size(), plus.size()); i++) {
      fields.append(
          ResourceDiff.withoutSecrets(
              minus.get(Math.min(i, minus.size() - 1)), plus.get(Math.min(i, plus.size() - 1))));
    }
    return fields.isEmpty() ? "" : id + "\n" + fields.toString().indent(2);
  }

  private boolean has(String policy) {
    return policies.policies().stream().anyMatch(own -> own.qualifiedName().equals(policy));
  }

  private boolean isDue() {
    return results().stream()
        .anyMatch(
            result -> result.rule().type() == Rule.Type.CLEANUP && result.status() == Status.PASS);
  }

  private Map<String, Set<String>> objectionsByPolicy() {
    return problems().stream()
        .collect(
            Collectors.groupingBy(
                result -> result.policy().qualifiedName(),
                Collectors.mapping(
                    result -> result.status() + (result.denies() ? " denies" : ""),
                    Collectors.toSet())));
  }

  private Map<ResourceId, List<JsonNode>> changes() {
    return results().stream()
        .flatMap(result -> result.changes().stream())
        .map(change -> Normalization.withoutTrackingLabels(change.desired()))
        .collect(Collectors.groupingBy(ResourceId::of, LinkedHashMap::new, Collectors.toList()));
  }
}
