package dev.pratique.offline.compare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.offline.internal.resource.ResourceDiff;
import dev.pratique.offline.internal.resource.ResourceId;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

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

  List<RuleResult> problems() {
    return results().stream().filter(PolicyEffects::isProblem).toList();
  }

  /** Returns whether a result objects. A cleanup rule's failure only says that nothing is due. */
  static boolean isProblem(RuleResult result) {
    return result.status() == Status.ERROR
        || (result.status() != Status.PASS
            && result.status() != Status.SKIP
            && result.rule().type() != Rule.Type.CLEANUP);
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

  private boolean isDue() {
    return results().stream().anyMatch(PolicyEffects::deletes);
  }

  static boolean deletes(RuleResult result) {
    return result.rule().type() == Rule.Type.CLEANUP && result.status() == Status.PASS;
  }

  private Map<ResourceId, List<JsonNode>> changes() {
    return results().stream()
        .flatMap(result -> result.changes().stream())
        .map(change -> GeneratedLabels.removeFrom(change.desired()))
        .collect(Collectors.groupingBy(ResourceId::of, LinkedHashMap::new, Collectors.toList()));
  }
}
