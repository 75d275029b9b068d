package dev.pratique.testkit.internal.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.function.Consumer;

/** Takes out of a resource what a comparison should not see. */
public final class Normalization {
  private static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  private Normalization() {}

  /** Returns a resource without the labels by which Kyverno tracks what it has generated. */
  public static JsonNode withoutTrackingLabels(JsonNode resource) {
    JsonNode labels = resource.path("metadata").path("labels");
    if (!labels.isObject()) {
      return resource;
    }
    ObjectNode own = Json.shallowCopy(labels);
    own.properties()
        .removeIf(
            label ->
                label.getKey().startsWith(GeneratedLabels.PREFIX)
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

  /**
   * Returns a resource as {@code kyverno test} compares it, which existing suites count on: with a
   * namespace, and without tracking labels, nulls and empty maps or lists.
   */
  public static JsonNode forSuites(JsonNode resource) {
    JsonNode namespace = TextNode.valueOf(ResourceId.of(resource).orInDefault().namespace());
    return withoutEmpties(
        Json.with(withoutTrackingLabels(resource), List.of("metadata", "namespace"), namespace));
  }

  private static JsonNode withoutEmpties(JsonNode value) {
    if (value.isObject()) {
      ObjectNode kept = Json.object();
      value
          .properties()
          .forEach(field -> ifNotEmpty(field.getValue(), child -> kept.set(field.getKey(), child)));
      return kept;
    }
    if (value.isArray()) {
      ArrayNode kept = Json.array();
      value.forEach(element -> ifNotEmpty(element, kept::add));
      return kept;
    }
    return value;
  }

  private static void ifNotEmpty(JsonNode value, Consumer<JsonNode> keep) {
    JsonNode rest = withoutEmpties(value);
    if (!rest.isNull() && !(rest.isContainerNode() && rest.isEmpty())) {
      keep.accept(rest);
    }
  }
}
