package dev.pratique.differential;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Collectors;

/** Policies and resources for one run of each engine. Every name is used once. */
record Batch(List<JsonNode> policies, List<JsonNode> resources, Admission admission) {
  static String name(JsonNode document) {
    return document.at("/metadata/name").asText();
  }

  /** Returns two batches that cover this one, or none if it is one policy and one resource. */
  List<Batch> halves() {
    if (policies.size() > 1) {
      int middle = policies.size() / 2;
      return List.of(
          new Batch(policies.subList(0, middle), resources, admission),
          new Batch(policies.subList(middle, policies.size()), resources, admission));
    }
    int middle = resources.size() / 2;
    return middle == 0
        ? List.of()
        : List.of(
            new Batch(policies, resources.subList(0, middle), admission),
            new Batch(policies, resources.subList(middle, resources.size()), admission));
  }

  static String yaml(List<JsonNode> documents) {
    return documents.stream()
        .map(JsonNode::toString)
        .collect(Collectors.joining("\n---\n", "", "\n"));
  }
}
