package dev.pratique.differential;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.internal.value.quantity.Quantity;
import java.util.Optional;
import java.util.Set;

/** Cuts a damaged resource down to one that an API server would take. */
final class Storable {
  private static final ResourceSchemas SCHEMAS = ResourceSchemas.of(KindCatalog.builtIn());

  /** The sample controllers lack these, and no generated rule reads them. */
  private static final Set<String> NEVER_STATED = Set.of("selector", "schedule", "serviceName");

  private Storable() {}

  static boolean hasSchema(JsonNode resource) {
    return !typeOf(resource).isUnknown();
  }

  /** Returns nothing if the damage took a part that the resource cannot be without. */
  static Optional<JsonNode> from(JsonNode resource) {
    JsonNode cut = cut(resource, "", typeOf(resource));
    String kind = resource.path("kind").asText();
    boolean needsPod = kind.equals("Pod") || Resources.CONTROLLERS.contains(kind);
    boolean isWhole =
        needsPod
            ? !cut.findPath("containers").isEmpty()
            : cut.has("spec") || kind.equals("ConfigMap");
    return isWhole ? Optional.of(cut) : Optional.empty();
  }

  private static FieldType typeOf(JsonNode resource) {
    return SCHEMAS.typeOf(resource.path("apiVersion").asText(), resource.path("kind").asText());
  }

  private static JsonNode cut(JsonNode value, String name, FieldType type) {
    if (value.isArray() && type.element().isPresent()) {
      ArrayNode list = Trees.list();
      Trees.elements(value)
          .map(element -> cut(element, name, type.element().get()))
          .filter(element -> !element.isMissingNode())
          .forEach(list::add);
      return list;
    }
    if (value.isObject() && !type.isScalar() && !type.isList()) {
      ObjectNode map = Trees.object();
      for (String key : Trees.keys(value)) {
        type.field(key)
            .map(field -> cut(value.get(key), name.equals("labels") ? name : key, field))
            .filter(field -> !field.isMissingNode())
            .ifPresent(field -> map.set(key, field));
      }
      boolean isWhole =
          type.fieldNames().stream()
              .filter(
                  key -> type.requires(key) || (key.equals("image") && name.endsWith("ontainers")))
              .allMatch(key -> map.has(key) || NEVER_STATED.contains(key));
      return isWhole ? map : MissingNode.getInstance();
    }
    return fits(value, name, type) ? value : MissingNode.getInstance();
  }

  private static boolean fits(JsonNode value, String name, FieldType type) {
    if (value.isNull() || value.isContainerNode()) {
      return false;
    }
    if (type.isText()) {
      boolean isWord = name.matches("name|labels|image|add|drop|\\w+Name");
      return value.isTextual()
          && (!isWord || value.asText().matches("[a-zA-Z0-9][-\\w./:]*"))
          && (type.choices().isEmpty() || type.choices().contains(value.asText()));
    }
    return type.isUnknown()
        || (type.isBoolean() && value.isBoolean())
        || (type.isInteger() && value.isIntegralNumber())
        || (type.isQuantity() && Quantity.parse(value.asText()) != null)
        || (name.equals("targetPort") && (value.isIntegralNumber() || value.isTextual()));
  }
}
