package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Set;

/**
 * What the operator keeps away from every webhook.
 *
 * @param namespaceSelector a label selector, or a missing node, as {@code objectSelector} is
 * @param matchConditions a list, or a missing node
 */
public record WebhookScope(
    Set<String> excludedNamespaces,
    JsonNode namespaceSelector,
    JsonNode objectSelector,
    JsonNode matchConditions) {
  public static WebhookScope excluding(Set<String> namespaces) {
    JsonNode none = MissingNode.getInstance();
    return new WebhookScope(namespaces, none, none, none);
  }
}
