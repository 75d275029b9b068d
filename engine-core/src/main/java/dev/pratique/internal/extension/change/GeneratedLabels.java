package dev.pratique.internal.extension.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Rule;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.List;
import java.util.Map;

/** Kyverno's labels on a generated resource, which name its rule, its trigger and its source. */
public final class GeneratedLabels {
  /** What all but the {@code managed-by} label begin with. */
  public static final String PREFIX = "generate.kyverno.io/";

  private static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  private final ObjectNode labels = Json.object().put(MANAGED_BY, "kyverno");

  /** Names the policy, its namespace and the rule. */
  public GeneratedLabels rule(Rule rule) {
    return with("policy-name", rule.policy().name())
        .with("policy-namespace", rule.policy().namespace().orElse(""))
        .with("rule-name", rule.name());
  }

  /** Names the trigger by group, version, kind, namespace and uid. */
  public GeneratedLabels trigger(Subject trigger) {
    return with("trigger-group", trigger.group())
        .with("trigger-version", trigger.version())
        .with("trigger-kind", trigger.kind())
        .with("trigger-namespace", trigger.isNamespace() ? "" : trigger.namespace())
        .with("trigger-uid", Json.text(trigger.resource().path("metadata"), "uid"));
  }

  /** Names the resource that was cloned, in the same way. */
  public GeneratedLabels source(JsonNode source) {
    String apiVersion = Json.text(source, "apiVersion");
    return with("source-group", KindCatalog.groupOf(apiVersion))
        .with("source-version", KindCatalog.versionOf(apiVersion))
        .with("source-kind", Json.text(source, "kind"))
        .with("source-namespace", Json.text(source.path("metadata"), "namespace"))
        .with("source-uid", Json.text(source.path("metadata"), "uid"));
  }

  /** Adds a label, named without the {@link #PREFIX}. */
  public GeneratedLabels with(String name, String value) {
    labels.put(PREFIX + name, value);
    return this;
  }

  /** Returns whether the labels of a resource say that a cluster-wide policy generated it. */
  public static boolean nameClusterWidePolicy(JsonNode resource) {
    JsonNode own = resource.path("metadata").path("labels");
    return !Json.text(own, PREFIX + "policy-name").isEmpty()
        && Json.text(own, PREFIX + "policy-namespace").isEmpty();
  }

  /**
   * Returns the resource with these labels beside its own, of which a number or boolean becomes its
   * text. Throws {@link EvaluationException} for one that has no text.
   */
  public JsonNode addTo(JsonNode resource) {
    JsonNode own = resource.at("/metadata/labels");
    if (!own.isObject() && !Json.isAbsent(own)) {
      throw new EvaluationException("the `labels` of the resource to generate are no map");
    }
    ObjectNode all = Json.object();
    for (Map.Entry<String, JsonNode> label : own.properties()) {
      JsonNode value = label.getValue();
      if (value.isContainerNode()) {
        throw new EvaluationException(
            "the label `" + label.getKey() + "` of the resource to generate is a list or map");
      }
      all.put(label.getKey(), value.isNumber() ? GoText.json(value) : value.asText(""));
    }
    // That label marks the sources of clones, and so is not copied with one.
    all.remove(PREFIX + "clone-source");
    return Json.with(resource, List.of("metadata", "labels"), all.setAll(labels));
  }

  /** Returns a resource without these labels, whatever rule and trigger they name. */
  public static JsonNode removeFrom(JsonNode resource) {
    JsonNode labels = resource.path("metadata").path("labels");
    if (!labels.isObject()) {
      return resource;
    }
    ObjectNode own = Json.shallowCopy(labels);
    own.properties()
        .removeIf(
            label ->
                label.getKey().startsWith(PREFIX)
                    || (label.getKey().equals(MANAGED_BY)
                        && label.getValue().asText().equals("kyverno")));
    ObjectNode metadata = Json.shallowCopy(resource.path("metadata"));
    if (own.isEmpty()) {
      metadata.remove("labels");
    } else {
      metadata.set("labels", own);
    }
    return Json.with(resource, List.of("metadata"), metadata);
  }
}
