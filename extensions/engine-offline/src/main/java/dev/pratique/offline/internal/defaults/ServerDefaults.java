package dev.pratique.offline.internal.defaults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifest;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fills in the defaults of Kubernetes' own kinds, and those of given definitions. Immutable. */
public final class ServerDefaults {
  private final Map<List<String>, JsonNode> schemas = new HashMap<>();

  /** Takes the CustomResourceDefinitions among these resources. */
  public ServerDefaults(List<Manifest> resources) {
    for (Manifest resource : resources) {
      JsonNode spec = resource.tree().path("spec");
      if (!KindCatalog.definedBy(resource.tree()).isEmpty()) {
        for (JsonNode version : spec.path("versions")) {
          String apiVersion = Json.text(spec, "group") + "/" + Json.text(version, "name");
          schemas.put(
              List.of(apiVersion, Json.text(spec.path("names"), "kind")),
              version.at("/schema/openAPIV3Schema"));
        }
      }
    }
  }

  /** Returns a copy of a resource, with its defaults. */
  public JsonNode applyTo(JsonNode written) {
    if (!(NullFields.dropFrom(written).deepCopy() instanceof ObjectNode resource)) {
      return written;
    }
    String apiVersion = Json.text(resource, "apiVersion");
    String kind = Json.text(resource, "kind");
    JsonNode schema = schemas.get(List.of(apiVersion, kind));
    if (schema != null) {
      applySchema(schema, resource);
    } else {
      DefaultsTable.applyTo(resource, apiVersion, kind);
      ComputedDefaults.applyTo(resource, KindCatalog.groupOf(apiVersion), kind);
    }
    return resource;
  }

  private static void applySchema(JsonNode schema, JsonNode value) {
    if (value.isArray()) {
      value.forEach(element -> applySchema(schema.path("items"), element));
    } else if (value instanceof ObjectNode object && schema.isObject()) {
      for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
        String name = property.getKey();
        if (object.path(name).isNull() && !property.getValue().path("nullable").asBoolean()) {
          object.remove(name);
        }
        if (!object.has(name) && property.getValue().hasNonNull("default")) {
          object.set(name, property.getValue().get("default").deepCopy());
        }
      }
      for (Map.Entry<String, JsonNode> field : object.properties()) {
        JsonNode own = schema.path("properties").path(field.getKey());
        applySchema(own.isObject() ? own : schema.path("additionalProperties"), field.getValue());
      }
    }
  }
}
