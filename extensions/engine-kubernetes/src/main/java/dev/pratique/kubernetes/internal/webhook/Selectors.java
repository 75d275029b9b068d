package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.json.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Combines label selectors. */
final class Selectors {
  static final String NAMESPACE_NAME = "kubernetes.io/metadata.name";

  private Selectors() {}

  static void add(ObjectNode selector, String key, String operator, Collection<String> values) {
    selector
        .withArray("matchExpressions")
        .addObject()
        .put("key", key)
        .put("operator", operator)
        .set("values", Json.array(values));
  }

  /** Makes a selector also require what another does. */
  static void require(ObjectNode selector, JsonNode other) {
    other.path("matchExpressions").forEach(it -> selector.withArray("matchExpressions").add(it));
    for (Map.Entry<String, JsonNode> label : other.path("matchLabels").properties()) {
      if (selector.path("matchLabels").has(label.getKey())) {
        add(selector, label.getKey(), "In", List.of(label.getValue().asText()));
      } else {
        selector.withObject("/matchLabels").put(label.getKey(), label.getValue().asText());
      }
    }
  }
}
