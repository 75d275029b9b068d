package dev.pratique.offline.scenario;

import static dev.pratique.offline.internal.file.StrictFields.elements;
import static dev.pratique.offline.internal.file.StrictFields.entries;
import static dev.pratique.offline.internal.file.StrictFields.only;
import static dev.pratique.offline.internal.file.StrictFields.requiredText;
import static dev.pratique.offline.internal.file.StrictFields.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.internal.file.StrictFields;
import dev.pratique.spi.VariableSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What Kyverno's values files and {@code --set} say. */
final class ValuesFile implements VariableSource {
  private record Name(String policy, String ruleOrResource) {}

  private record Parent(String apiVersion, String kind, String subresource) {}

  private final Map<String, JsonNode> global = new HashMap<>();
  private final Map<Name, Map<String, JsonNode>> byResource = new HashMap<>();
  private final Map<Name, Map<String, JsonNode>> byRule = new HashMap<>();
  private final Map<Name, Map<String, JsonNode>> byElement = new HashMap<>();
  private final Map<String, JsonNode> namespaces = new HashMap<>();
  private final Map<List<String>, Parent> parents = new HashMap<>();
  private final Map<String, JsonNode> overrides;

  ValuesFile(List<Field> documents, Map<String, JsonNode> overrides) {
    this.overrides = Map.copyOf(overrides);
    for (Field written : documents) {
      Field document =
          only(
              written,
              "apiVersion",
              "kind",
              "metadata",
              "globalValues",
              "policies",
              "namespaceSelector",
              "namespaces",
              "subresources");
      read(document.get("globalValues"), global);
      elements(document.get("policies")).forEach(this::readPolicy);
      for (Field entry : elements(document.get("namespaceSelector"))) {
        Field selector = only(entry, "name", "labels");
        String name = requiredText(selector, "name");
        namespaces.put(name, namespace(name, labels(selector.get("labels"))));
      }
      for (Field namespace : elements(document.get("namespaces"))) {
        labels(namespace.get("metadata").get("labels"));
        namespaces.put(requiredText(namespace.get("metadata"), "name"), namespace.json());
      }
      elements(document.get("subresources")).forEach(this::readSubresource);
    }
  }

  private static JsonNode namespace(String name, JsonNode labels) {
    ObjectNode namespace = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
    namespace.putObject("metadata").put("name", name).set("labels", labels);
    return namespace;
  }

  private static JsonNode labels(Field labels) {
    entries(labels).forEach(StrictFields::text);
    return Json.shallowCopy(labels.json());
  }

  private void readPolicy(Field written) {
    Field policy = only(written, "name", "resources", "rules");
    String name = requiredText(policy, "name");
    for (Field entry : elements(policy.get("resources"))) {
      Field resource = only(entry, "name", "values");
      Name key = new Name(name, requiredText(resource, "name"));
      read(resource.get("values"), byResource.computeIfAbsent(key, absent -> new HashMap<>()));
    }
    for (Field entry : elements(policy.get("rules"))) {
      Field rule = only(entry, "name", "values", "foreachValues");
      Name key = new Name(name, requiredText(rule, "name"));
      read(rule.get("values"), byRule.computeIfAbsent(key, absent -> new HashMap<>()));
      rule.get("foreachValues").entries().forEach(StrictFields::elements);
      read(rule.get("foreachValues"), byElement.computeIfAbsent(key, absent -> new HashMap<>()));
    }
  }

  private static void read(Field values, Map<String, JsonNode> into) {
    entries(values).forEach(value -> into.put(value.key(), value.json()));
  }

  private void readSubresource(Field written) {
    Field entry = only(written, "subresource", "parentResource");
    Field child = entry.get("subresource");
    Field parent = entry.get("parentResource");
    String name = requiredText(child, "name");
    if (!name.isEmpty() && !name.contains("/")) {
      child
          .get("name")
          .error(
              Code.INVALID_VALUE,
              "`" + name + "` does not name a subresource",
              "write it as `deployments/scale`");
    }
    parents.put(
        List.of(apiVersion(child), requiredText(child, "kind")),
        new Parent(
            apiVersion(parent),
            requiredText(parent, "kind"),
            name.substring(name.indexOf('/') + 1)));
  }

  private static String apiVersion(Field resource) {
    String group = text(resource.get("group"));
    return (group.isEmpty() ? "" : group + "/") + text(resource.get("version"));
  }

  boolean hasVariables() {
    return !(global.isEmpty() && overrides.isEmpty() && byResource.isEmpty() && byRule.isEmpty());
  }

  @Nullable JsonNode namespace(String name) {
    return namespaces.get(name);
  }

  Request withSubresource(Request request) {
    Parent parent =
        parents.isEmpty() ? null : parents.get(List.of(request.apiVersion(), request.kind()));
    return parent == null
        ? request
        : request.withSubresource(parent.apiVersion, parent.kind, parent.subresource);
  }

  /** Returns the values for all rules of a policy on the resource of this name. */
  Map<String, JsonNode> forResource(Policy policy, String resource) {
    Map<String, JsonNode> values = new HashMap<>(global);
    addNamed(byResource, policy, resource, values);
    values.putAll(overrides);
    return values;
  }

  @Override
  public Map<String, JsonNode> variables(Rule rule, Request request) {
    Map<String, JsonNode> values = forResource(rule.policy(), request.name());
    values.entrySet().removeIf(RequestValues::isPartOfRequest);
    values.putAll(forRule(byRule, rule));
    values.putAll(elementVariables(rule, 0));
    return values;
  }

  @Override
  public Map<String, JsonNode> elementVariables(Rule rule, int elementIndex) {
    Map<String, JsonNode> values = forRule(byElement, rule);
    values.replaceAll((name, list) -> list.path(elementIndex));
    values.values().removeIf(JsonNode::isMissingNode);
    return values;
  }

  private static Map<String, JsonNode> forRule(Map<Name, Map<String, JsonNode>> table, Rule rule) {
    Map<String, JsonNode> values = new HashMap<>();
    addNamed(table, rule.policy(), rule.origin().name(), values);
    addNamed(table, rule.policy(), rule.name(), values);
    return values;
  }

  private static void addNamed(
      Map<Name, Map<String, JsonNode>> table,
      Policy policy,
      String name,
      Map<String, JsonNode> into) {
    if (!table.isEmpty()) {
      into.putAll(table.getOrDefault(new Name(policy.name(), name), Map.of()));
      into.putAll(table.getOrDefault(new Name(policy.qualifiedName(), name), Map.of()));
    }
  }
}
