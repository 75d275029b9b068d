package dev.pratique.internal.document.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the OpenAPI schema of one version of a CustomResourceDefinition. */
final class CustomResourceShapes {
  private static final Shape TEXT = new Shape.Text(List.of());

  private final Shape metadata;

  /** Takes the shape of {@code metadata}, which definitions leave to the API server. */
  CustomResourceShapes(Shape metadata) {
    this.metadata = metadata;
  }

  Shape ofResource(JsonNode schema) {
    if (!(ofMap(schema) instanceof Shape.Struct declared)) {
      return Shape.Simple.ANY;
    }
    Map<String, Shape> fields = new LinkedHashMap<>(declared.fields());
    fields.put("apiVersion", TEXT);
    fields.put("kind", TEXT);
    fields.put("metadata", metadata);
    return new Shape.Struct(fields, declared.required());
  }

  private Shape of(JsonNode schema) {
    if (schema.path("x-kubernetes-int-or-string").asBoolean()) {
      // The generators of definitions mark a quantity only by the pattern of its suffixes.
      return Json.text(schema, "pattern").contains("[KMGTPE]i")
          ? Shape.Simple.QUANTITY
          : Shape.Simple.INTEGER_OR_TEXT;
    }
    return switch (Json.text(schema, "type")) {
      case "object" ->
          schema.path("x-kubernetes-embedded-resource").asBoolean()
              ? ofResource(schema)
              : ofMap(schema);
      case "array" -> new Shape.ListOf(of(schema.path("items")));
      case "string" -> new Shape.Text(Json.texts(schema.path("enum")));
      case "boolean" -> Shape.Simple.BOOLEAN;
      case "integer" -> Shape.Simple.INTEGER;
      case "number" -> Shape.Simple.NUMBER;
      default -> Shape.Simple.ANY;
    };
  }

  private Shape ofMap(JsonNode schema) {
    JsonNode others = schema.path("additionalProperties");
    if (others.isObject()) {
      return new Shape.MapOf(of(others));
    }
    if (schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()
        || others.asBoolean()
        || schema.path("properties").isEmpty()) {
      return Shape.Simple.ANY;
    }
    Map<String, Shape> fields = new LinkedHashMap<>();
    schema
        .path("properties")
        .properties()
        .forEach(it -> fields.put(it.getKey(), of(it.getValue())));
    return new Shape.Struct(fields, Json.texts(schema.path("required")));
  }
}
