package dev.pratique.convert.internal.value;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a value is known to be.
 *
 * @param isWord whether it is a text in which {@code *} and {@code ?} cannot stand, such as a name
 */
public record Type(Sort sort, FieldType schema, boolean isWord, @Nullable Type ofElements) {
  public static final Type UNKNOWN = plain(Sort.UNKNOWN);
  public static final Type TEXT = plain(Sort.TEXT);
  public static final Type WORD = new Type(Sort.TEXT, FieldType.UNKNOWN, true, null);
  public static final Type INTEGER = plain(Sort.INTEGER);
  public static final Type BOOLEAN = plain(Sort.BOOLEAN);
  public static final Type MAP = plain(Sort.MAP);

  /** The fields of Kubernetes that hold names, or lists or maps of them. */
  private static final String WORDS =
      "name|generateName|namespace|kind|uid|image|add|drop|labels|matchLabels|nodeSelector|key"
          + "|topologyKey|type|\\w+Name";

  /** The types that CEL treats differently. */
  public enum Sort {
    TEXT,
    INTEGER,
    BOOLEAN,
    /** A number, or a text such as {@code 2Gi}. */
    QUANTITY,
    /** A number or any text. */
    SCALAR,
    LIST,
    MAP,
    UNKNOWN
  }

  private static Type plain(Sort sort) {
    return new Type(sort, FieldType.UNKNOWN, false, null);
  }

  public static Type listOf(Type element) {
    return new Type(Sort.LIST, FieldType.UNKNOWN, false, element);
  }

  public static Type of(JsonNode value) {
    return switch (value.getNodeType()) {
      case STRING -> Wildcard.isPattern(value.textValue()) ? TEXT : WORD;
      case NUMBER -> Json.isLong(value) ? INTEGER : plain(Sort.SCALAR);
      case BOOLEAN -> BOOLEAN;
      case ARRAY -> listOf(value.isEmpty() ? UNKNOWN : of(value.get(0)));
      case OBJECT -> MAP;
      default -> UNKNOWN;
    };
  }

  public static Type of(FieldType schema) {
    return of(schema, false);
  }

  private static Type of(FieldType schema, boolean isWord) {
    return new Type(sortOf(schema), schema, isWord || !schema.choices().isEmpty(), null);
  }

  private static Sort sortOf(FieldType schema) {
    if (schema.isScalar()) {
      if (schema.isText() || schema.isBoolean()) {
        return schema.isText() ? Sort.TEXT : Sort.BOOLEAN;
      }
      return schema.isInteger() ? Sort.INTEGER : schema.isQuantity() ? Sort.QUANTITY : Sort.SCALAR;
    }
    return schema.isList()
        ? Sort.LIST
        : schema.isMap() || schema.isStruct() ? Sort.MAP : Sort.UNKNOWN;
  }

  public Type field(String name) {
    return schema
        .field(name)
        .filter(field -> !field.isUnknown())
        .map(field -> of(field, schema.isMap() ? isWord : name.matches(WORDS)))
        .orElse(UNKNOWN);
  }

  public Type element() {
    return ofElements != null
        ? ofElements
        : schema
            .element()
            .filter(each -> !each.isUnknown())
            .map(each -> of(each, isWord))
            .orElse(UNKNOWN);
  }

  /** Returns whether the API server refuses a resource in which a field of this map is missing. */
  public boolean requires(String name) {
    // Its schemas call a Pod's spec and its images optional, and its validation does not.
    return schema.requires(name)
        || (name.equals("image") && schema.fieldNames().contains("imagePullPolicy"))
        || (name.equals("spec") && field(name).schema.requires("containers"))
        || (name.equals("spec") && field(name).schema.requires("template"))
        || (name.equals("spec") && field(name).schema.requires("jobTemplate"));
  }

  /** Returns whether a field of this map is a name, which is never null in a valid resource. */
  public boolean namesResource(String name) {
    return field(name).is(Sort.TEXT) && name.matches("name|namespace|uid|generateName|image");
  }

  public boolean is(Sort... sorts) {
    return List.of(sorts).contains(sort);
  }

  /** Returns whether it can be a text as well as a number. */
  public boolean isMixed() {
    return is(Sort.QUANTITY, Sort.SCALAR, Sort.UNKNOWN);
  }
}
