package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.FailurePolicy;
import dev.pratique.Operation;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyKinds;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Makes the two webhook configurations for a set of policies.
 *
 * @param clientConfig gives the {@code clientConfig} for a path
 * @param checksPolicies whether policies are stored in the cluster, and so checked when applied
 */
public record Configurations(
    String name,
    Function<String, ObjectNode> clientConfig,
    Set<String> excludedNamespaces,
    boolean checksPolicies) {
  static final String API_VERSION = "admissionregistration.k8s.io/v1";
  private static final int DEFAULT_TIMEOUT = 10;
  private static final int LONGEST_TIMEOUT = 30;

  static ApiResource kind(boolean mutating) {
    String kind = (mutating ? "Mutating" : "Validating") + "WebhookConfiguration";
    return ApiResource.clusterScoped(API_VERSION, kind, kind.toLowerCase(Locale.ROOT) + "s");
  }

  public ObjectNode derive(PolicySet policies, Catalog catalog, boolean mutating) {
    ObjectNode configuration =
        Trees.object().put("apiVersion", API_VERSION).put("kind", kind(mutating).kind());
    configuration
        .putObject("metadata")
        .put("name", name)
        .putObject("labels")
        .put("app.kubernetes.io/managed-by", Resources.FIELD_MANAGER);
    ArrayNode webhooks = configuration.putArray("webhooks");
    Map<Route, List<Policy>> routes = new TreeMap<>(Comparator.comparing(Route::path));
    for (Policy policy : policies.policies()) {
      if (policy.appliesAtAdmission()
          && policy.rules().stream().anyMatch(rule -> WebhookRules.needsCall(rule, mutating))) {
        routes.computeIfAbsent(Route.of(mutating, policy), any -> new ArrayList<>()).add(policy);
      }
    }
    routes.forEach((route, served) -> webhook(route, served, catalog).ifPresent(webhooks::add));
    if (!mutating && checksPolicies) {
      policyCheck(catalog).ifPresent(webhooks::add);
    }
    return configuration;
  }

  private Optional<ObjectNode> webhook(Route route, List<Policy> policies, Catalog catalog) {
    WebhookRules rules = new WebhookRules(catalog);
    policies.stream()
        .flatMap(policy -> policy.rules().stream())
        .filter(rule -> WebhookRules.needsCall(rule, route.mutating()))
        .forEach(rule -> rules.add(rule, route.mutating()));
    int timeout =
        policies.stream().mapToInt(Configurations::timeout).reduce(DEFAULT_TIMEOUT, Math::max);
    ObjectNode webhook = webhook(route.name(), route.path(), route.failurePolicy(), rules.toJson());
    webhook.put("timeoutSeconds", Math.min(timeout, LONGEST_TIMEOUT));
    if (route.mutating()) {
      webhook.put("reinvocationPolicy", "IfNeeded");
    }
    if (!route.policy().isEmpty() && policies.size() == 1) {
      webhook.set("matchConditions", Route.matchConditions(policies.get(0)));
    }
    return webhook.path("rules").isEmpty() ? Optional.empty() : Optional.of(webhook);
  }

  private static int timeout(Policy policy) {
    JsonNode spec = policy.manifest().tree().path("spec");
    return spec.path("webhookConfiguration")
        .path("timeoutSeconds")
        .asInt(spec.path("webhookTimeoutSeconds").asInt());
  }

  // Ignore, so that policies can be mended or installed while no replica runs.
  private Optional<ObjectNode> policyCheck(Catalog catalog) {
    ArrayNode rules = JsonNodeFactory.instance.arrayNode();
    Set<Operation> writes = Set.of(Operation.CREATE, Operation.UPDATE);
    PolicyKinds.in(catalog)
        .forEach(kind -> rules.add(WebhookRules.rule(kind.group(), "*", kind.plural(), writes)));
    return rules.isEmpty()
        ? Optional.empty()
        : Optional.of(
            webhook("validate-policy.kyverno.svc", Route.POLICY_CHECK, FailurePolicy.IGNORE, rules)
                .put("timeoutSeconds", DEFAULT_TIMEOUT));
  }

  // Every default is stated, so that what is stored can be compared with this.
  private ObjectNode webhook(String name, String path, FailurePolicy onFailure, ArrayNode rules) {
    ObjectNode webhook =
        Trees.object()
            .put("name", name)
            .put("failurePolicy", onFailure == FailurePolicy.FAIL ? "Fail" : "Ignore")
            .put("matchPolicy", "Equivalent")
            .put("sideEffects", "NoneOnDryRun");
    webhook.set("clientConfig", clientConfig.apply(path));
    webhook.set("rules", rules);
    webhook.putArray("admissionReviewVersions").add("v1");
    webhook.putObject("objectSelector");
    webhook
        .putObject("namespaceSelector")
        .putArray("matchExpressions")
        .addObject()
        .put("key", "kubernetes.io/metadata.name")
        .put("operator", "NotIn")
        .set("values", Trees.of(new TreeSet<>(excludedNamespaces)));
    return webhook;
  }
}
