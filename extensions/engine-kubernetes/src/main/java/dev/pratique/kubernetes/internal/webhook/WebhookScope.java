package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What the operator keeps away from every webhook, and puts on the configurations. Each node is
 * missing if nothing is set.
 */
public record WebhookScope(
    Set<String> excludedNamespaces,
    JsonNode namespaceSelector,
    JsonNode objectSelector,
    JsonNode matchConditions,
    JsonNode labels,
    JsonNode annotations) {

  /**
   * Returns whether the selectors let through the requests for a resource with these labels.
   *
   * @param namespaceLabels gives those of its namespace; nothing if it is in none
   */
  public boolean selects(JsonNode labels, Supplier<Optional<JsonNode>> namespaceLabels) {
    try {
      LabelSelector namespaces = LabelSelector.of(namespaceSelector);
      return LabelSelector.of(objectSelector).matches(labels)
          && (namespaces.selectsEverything()
              || namespaceLabels.get().map(namespaces::matches).orElse(true));
    } catch (EvaluationException invalid) {
      // The API server refuses it too, so the webhooks go without.
      return true;
    }
  }
}
