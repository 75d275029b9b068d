package dev.pratique.offline.internal.defaults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Takes out the fields without a value, such as the {@code annotations:} of a Helm chart that has
 * none. The API server never shows them to a policy.
 */
public final class NullFields {
  /** In these maps the keys are the user's, and one without a value is still there. */
  private static final Set<String> FREE_MAPS =
      Set.of("labels", "annotations", "data", "stringData", "matchLabels", "nodeSelector");

  private NullFields() {}

  /** Returns the resource itself if it has no such field. */
  public static JsonNode dropFrom(JsonNode resource) {
    String group = KindCatalog.groupOf(Json.text(resource, "apiVersion"));
    // Only its schema says whether a custom resource's own fields may be null. A role's `rules`
    // are null in a cluster too.
    String kind = Json.text(resource, "kind");
    if (KindCatalog.builtIn().isKnown(group, kind) && !kind.endsWith("Role")) {
      return drop(resource);
    }
    JsonNode metadata = drop(resource.path("metadata"));
    return Json.same(metadata, resource.path("metadata")) || !metadata.isObject()
        ? resource
        : Json.with(resource, List.of("metadata"), metadata);
  }

  private static JsonNode drop(JsonNode value) {
    if (value.isArray()) {
      return dropInElements(value);
    }
    ObjectNode copy = null;
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      JsonNode child = field.getValue();
      JsonNode kept =
          child.isContainerNode() && !FREE_MAPS.contains(field.getKey()) ? drop(child) : child;
      if (child.isNull() || !Json.same(kept, child)) {
        copy = copy == null ? Json.shallowCopy(value) : copy;
        if (child.isNull()) {
          copy.remove(field.getKey());
        } else {
          copy.set(field.getKey(), kept);
        }
      }
    }
    return copy == null ? value : copy;
  }

  private static JsonNode dropInElements(JsonNode list) {
    ArrayNode copy = null;
    for (int i = 0; i < list.size(); i++) {
      JsonNode kept = drop(list.get(i));
      if (!Json.same(kept, list.get(i))) {
        copy = copy == null ? Json.array().addAll((ArrayNode) list) : copy;
        copy.set(i, kept);
      }
    }
    return copy == null ? list : copy;
  }
}
