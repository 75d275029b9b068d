package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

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
    JsonNode annotations) {}
