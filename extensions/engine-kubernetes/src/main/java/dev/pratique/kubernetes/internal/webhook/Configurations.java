package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.SetMultimap;
import dev.pratique.FailurePolicy;
import dev.pratique.Operation;
import dev.pratique.Policy;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.value.json.Json;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.spi.ApiResource;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Writes the webhook configurations for a set of policies.
 *
 * <p>Those with the plain name have the rules of Kyverno's resource webhooks, so that the two can
 * be compared when one takes over. The calls for {@code pods/resize} and for checking exceptions,
 * which those lack, are in a second pair whose name ends in {@code -extra}.
 */
public final class Configurations {
  private static final String API_VERSION = "admissionregistration.k8s.io/v1";

  private static final String RESIZE = "pods/resize";

  /** etcd refuses an object of 1.5 MiB. */
  private static final int LARGEST = 1 << 20;

  /**
   * What the configurations are derived from, at one moment.
   *
   * @param policies those that need a webhook
   * @param placement that of all policies, as the replicas have them
   * @param policyKinds the kinds of the policies that are stored in the cluster, and so are checked
   *     when applied
   * @param ownUser gives the name under which resources are generated; empty if it is not known
   * @param tokens gives the secret part of a path; nothing if there is no key
   * @param accepted tells whether the API server takes a webhook with the selectors and conditions
   *     that people wrote
   */
  record Inputs(
      List<Policy> policies,
      Placements.Digests placement,
      Catalog catalog,
      List<ApiResource> policyKinds,
      WebhookScope scope,
      Supplier<String> ownUser,
      Optional<Function<Route, String>> tokens,
      Predicate<ObjectNode> accepted) {
    String path(Route route) {
      return route.path(tokens.map(it -> it.apply(route)).orElse(""), placement);
    }
  }

  private final String name;
  private final Function<String, ObjectNode> clientConfig;

  /** Takes the name of both configurations, and what gives the {@code clientConfig} for a path. */
  public Configurations(String name, Function<String, ObjectNode> clientConfig) {
    this.name = name;
    this.clientConfig = clientConfig;
  }

  List<String> names() {
    return List.of(name, name + "-extra");
  }

  static ApiResource kind(boolean mutating) {
    String kind = (mutating ? "Mutating" : "Validating") + "WebhookConfiguration";
    return ApiResource.clusterScoped(API_VERSION, kind, kind.toLowerCase(Locale.ROOT) + "s");
  }

  ObjectNode empty(boolean mutating) {
    return empty(name, mutating);
  }

  private static ObjectNode empty(String name, boolean mutating) {
    ObjectNode configuration =
        Trees.object().put("apiVersion", API_VERSION).put("kind", kind(mutating).kind());
    configuration
        .putObject("metadata")
        .put("name", name)
        .putObject("labels")
        .put("app.kubernetes.io/managed-by", Resources.FIELD_MANAGER);
    return configuration;
  }

  /**
   * Returns one {@code clientConfig}, which changes whenever the address, authority, tokens or
   * placement do.
   */
  JsonNode sampleAddress(Inputs inputs) {
    return clientConfig.apply(inputs.path(Route.all(false, FailurePolicy.FAIL)));
  }

  /** Returns the configurations of one side, in the order of {@link #names}. */
  List<ObjectNode> derive(Inputs inputs, boolean mutating) {
    ArrayNode webhooks = webhooks(inputs, mutating, false);
    if (Trees.bytes(webhooks).length > LARGEST) {
      webhooks = webhooks(inputs, mutating, true);
    }
    ArrayNode main = only(webhooks, resource -> !resource.equals(RESIZE));
    ArrayNode extra = only(webhooks, RESIZE::equals);
    if (!mutating) {
      Predicate<ApiResource> isException = kind -> kind.kind().equals("PolicyException");
      policyCheck("validate-policy.kyverno.svc", inputs, isException.negate()).ifPresent(main::add);
      policyCheck("kyverno-svc.kyverno.svc", inputs, isException).ifPresent(extra::add);
    }
    return List.of(
        empty(names().get(0), mutating).set("webhooks", main),
        empty(names().get(1), mutating).set("webhooks", extra));
  }

  /** Returns the webhooks with only some of their resources, and none that is left without any. */
  private static ArrayNode only(ArrayNode webhooks, Predicate<String> resources) {
    ArrayNode kept = Json.array();
    for (JsonNode webhook : webhooks) {
      ArrayNode rules = Json.array();
      for (JsonNode rule : webhook.path("rules")) {
        List<String> names = Json.texts(rule.path("resources")).stream().filter(resources).toList();
        if (!names.isEmpty()) {
          rules.add(Json.shallowCopy(rule).<ObjectNode>set("resources", Json.array(names)));
        }
      }
      if (!rules.isEmpty()) {
        kept.add(Json.shallowCopy(webhook).<ObjectNode>set("rules", rules));
      }
    }
    return kept;
  }

  private ArrayNode webhooks(Inputs inputs, boolean mutating, boolean compact) {
    Set<GroupResource> policyKinds =
        inputs.policyKinds().stream().map(GroupResource::of).collect(Collectors.toSet());
    WebhookPlan plan =
        new WebhookPlan(inputs.catalog(), policyKinds, compact, inputs.tokens().isPresent());
    for (Policy policy : inputs.policies()) {
      boolean isReached =
          policy
              .namespace()
              .map(
                  it ->
                      ResourceNames.isDnsLabel(it)
                          && !inputs.scope().excludedNamespaces().contains(it))
              .orElse(true);
      if (isReached && policy.appliesAtAdmission()) {
        plan.add(policy, mutating);
      }
    }
    ArrayNode webhooks = Json.array();
    Set<String> names = new HashSet<>();
    for (WebhookPlan.Webhook planned : plan.webhooks()) {
      String name = planned.route().name();
      String unique = names.add(name) ? name : planned.namespaces().first() + ".ns." + name;
      webhooks.add(narrowed(plain(unique, planned, inputs), planned, inputs, compact));
    }
    return webhooks;
  }

  /** Returns a webhook that holds no text from a policy or the operator. */
  private ObjectNode plain(String name, WebhookPlan.Webhook planned, Inputs inputs) {
    Route route = planned.route();
    ObjectNode webhook =
        webhook(name, inputs.path(route), route.failsOpen(), planned.coverage())
            .put("timeoutSeconds", planned.timeoutSeconds());
    if (route.mutating()) {
      webhook.put("reinvocationPolicy", "IfNeeded");
    }
    if (planned.namespaces().isEmpty()) {
      selectNamespaces(webhook, "NotIn", inputs.scope().excludedNamespaces());
    } else {
      selectNamespaces(webhook, "In", planned.namespaces());
    }
    unless(
        webhook,
        "not-a-policy",
        "request.resource.group + '/' + request.resource.resource",
        planned.coverage().leftOut());
    unless(
        webhook,
        "needs-conversion",
        "request.requestResource.group + '/' + request.requestResource.version",
        planned.unconverted());
    confine(webhook, planned.confined());
    return webhook;
  }

  private static void confine(ObjectNode webhook, SetMultimap<String, String> namespacesByRequest) {
    if (!namespacesByRequest.isEmpty()) {
      String request =
          "(request.operation + ' ' + request.resource.group + '/' + request.resource.resource"
              + " + '/' + (has(request.subResource) ? request.subResource : ''))";
      webhook
          .withArray("matchConditions")
          .addObject()
          .put("name", "pratique.dev/own-namespace")
          .put(
              "expression",
              "[%s].all(only, [%s].all(it, !(it in only) || request.namespace in only[it]))"
                  .formatted(Trees.of(namespacesByRequest.asMap()), request));
    }
  }

  private static void unless(ObjectNode webhook, String name, String value, Set<?> values) {
    if (!values.isEmpty()) {
      JsonNode list = Json.array(values.stream().map(Object::toString).sorted().toList());
      webhook
          .withArray("matchConditions")
          .addObject()
          .put("name", "pratique.dev/" + name)
          .put("expression", "!(" + value + " in " + list + ")");
    }
  }

  /**
   * Adds the selectors and conditions of the operator and of the policies. They spare calls, and
   * keep requests flowing while the controller is down. What the API server refuses is left out, so
   * that it takes the rest; the engine tests a policy's selectors and conditions in any case.
   */
  private static ObjectNode narrowed(
      ObjectNode plain, WebhookPlan.Webhook planned, Inputs inputs, boolean compact) {
    WebhookScope scope = inputs.scope();
    ObjectNode webhook =
        narrowed(
            plain,
            scope.namespaceSelector(),
            scope.objectSelector(),
            scope.matchConditions(),
            inputs);
    boolean isClusterWide = planned.namespaces().isEmpty();
    // Namespaced policies count on the calls that the cluster-wide webhook of their route gets.
    if (compact || (isClusterWide && servesNamespaced(planned.route(), inputs.policies()))) {
      return webhook;
    }
    JsonNode none = MissingNode.getInstance();
    return narrowed(
        webhook,
        isClusterWide ? planned.common(policy -> policy.webhook().namespaceSelector()) : none,
        isClusterWide ? planned.common(policy -> policy.webhook().objectSelector()) : none,
        isClusterWide ? planned.conditions() : sparingGenerated(planned.conditions(), inputs),
        inputs);
  }

  /**
   * A tenant's condition that fails would have the API server deny what a cluster-wide policy
   * generates. One more that is false for those writes outweighs any error.
   */
  private static JsonNode sparingGenerated(JsonNode conditions, Inputs inputs) {
    ArrayNode sparing = Json.array();
    String user = conditions.isEmpty() ? "" : inputs.ownUser().get();
    if (user.isEmpty()) {
      return sparing;
    }
    conditions.forEach(sparing::add);
    sparing
        .addObject()
        .put("name", "pratique.dev/not-generated")
        .put(
            "expression",
            """
            request.userInfo.username != %1$s || ![object != null ? object : oldObject].exists(it, \
            has(it.metadata) && has(it.metadata.labels) && '%2$spolicy-name' in it.metadata.labels && \
            (!('%2$spolicy-namespace' in it.metadata.labels) || it.metadata.labels['%2$spolicy-namespace'] == ''))"""
                .formatted(Trees.of(user), GeneratedLabels.PREFIX));
    return sparing;
  }

  private static ObjectNode narrowed(
      ObjectNode webhook,
      JsonNode namespaces,
      JsonNode objects,
      JsonNode conditions,
      Inputs inputs) {
    ObjectNode narrow = webhook.deepCopy();
    Selectors.require(narrow.withObject("/namespaceSelector"), namespaces);
    Selectors.require(narrow.withObject("/objectSelector"), objects);
    conditions.forEach(condition -> narrow.withArray("matchConditions").add(condition));
    return narrow.equals(webhook) || inputs.accepted().test(narrow) ? narrow : webhook;
  }

  private static boolean servesNamespaced(Route route, List<Policy> policies) {
    return route.policy().isEmpty()
        && policies.stream().anyMatch(it -> it.namespace().isPresent() && route.serves(it));
  }

  // It fails open, so that policies can be mended or installed while no replica runs.
  private Optional<ObjectNode> policyCheck(
      String name, Inputs inputs, Predicate<ApiResource> checked) {
    Coverage coverage = new Coverage(Set.of());
    for (ApiResource kind : inputs.policyKinds().stream().filter(checked).toList()) {
      coverage.add(
          new Coverage.Target(kind.group(), "*", kind.plural(), "", false),
          Set.of(Operation.CREATE, Operation.UPDATE));
    }
    if (coverage.isEmpty()) {
      return Optional.empty();
    }
    ObjectNode webhook = webhook(name, Route.POLICY_CHECK, true, coverage);
    selectNamespaces(webhook, "NotIn", Set.of("kube-system"));
    return Optional.of(webhook.put("timeoutSeconds", WebhookPlan.DEFAULT_TIMEOUT));
  }

  // Every default is stated, so that what is stored can be compared with this.
  private ObjectNode webhook(String name, String path, boolean failsOpen, Coverage coverage) {
    ObjectNode webhook =
        Trees.object()
            .put("name", name)
            .put("failurePolicy", failsOpen ? "Ignore" : "Fail")
            .put("matchPolicy", "Equivalent")
            .put("sideEffects", "NoneOnDryRun");
    webhook.set("clientConfig", clientConfig.apply(path));
    webhook.set("rules", coverage.toJson());
    webhook.putArray("admissionReviewVersions").add("v1");
    webhook.putObject("objectSelector");
    return webhook;
  }

  private static void selectNamespaces(ObjectNode webhook, String operator, Set<String> names) {
    Selectors.add(
        webhook.putObject("namespaceSelector"),
        Selectors.NAMESPACE_NAME,
        operator,
        new TreeSet<>(names));
  }
}
