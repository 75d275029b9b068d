package dev.pratique.internal.document.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The models of the official client, {@code io.kubernetes:client-java}, and those generated for it
 * from CRDs. They are written for Gson, so their fields count and not their getters.
 */
final class ClientModels {
  private static final String CLIENT = "io.kubernetes.client.";
  private static final String GSON = "com.google.gson.annotations.";

  private record Property(String name, Field field) {}

  private ClientModels() {}

  static ForeignTypes.@Nullable Conversion conversionOf(Class<?> type) {
    return switch (type.getName()) {
      case CLIENT + "custom.Quantity" -> byMethod("toSuffixedString");
      case CLIENT + "util.generic.dynamic.DynamicKubernetesObject",
          CLIENT + "util.generic.dynamic.DynamicKubernetesListObject" ->
          byMethod("getRaw");
      case CLIENT + "custom.IntOrString" ->
          (value, trees) ->
              trees.convert(
                  call(
                      value,
                      Boolean.TRUE.equals(call(value, "isInteger"))
                          ? "getIntValue"
                          : "getStrValue"));
      default -> isForGson(type) ? forGson(type) : null;
    };
  }

  /**
   * The client leaves {@code kind} unset in new models and in the items of a list. The class says
   * it: {@code V1Pod}, or with the group in front where that is needed, {@code CoreV1Event}.
   */
  static JsonNode withKind(Object model, JsonNode tree) {
    Class<?> type = model.getClass();
    if (!type.getName().startsWith(CLIENT + "openapi.models.")
        || (tree.has("kind") && tree.has("apiVersion"))) {
      return tree;
    }
    for (ApiResource kind : KindCatalog.builtIn().all()) {
      String group = kind.group().isEmpty() ? "core" : kind.group().split("\\.", -1)[0];
      String name = kind.version() + kind.kind();
      for (String suffix : List.of("", "List")) {
        if (type.getSimpleName().equalsIgnoreCase(name + suffix)
            || type.getSimpleName().equalsIgnoreCase(group + name + suffix)) {
          return Json.object()
              .put("apiVersion", kind.apiVersion())
              .put("kind", kind.kind() + suffix)
              .setAll(Json.shallowCopy(tree));
        }
      }
    }
    return tree;
  }

  private static boolean isForGson(Class<?> type) {
    return ForeignTypes.hasAnnotationFrom(GSON, type)
        && !ForeignTypes.hasAnnotationFrom("com.fasterxml.jackson.", type);
  }

  private static ForeignTypes.Conversion forGson(Class<?> type) {
    boolean hasAdapter = annotation(type.getAnnotations(), "JsonAdapter") != null;
    if (type.isEnum() && hasAdapter) {
      return byMethod("getValue");
    }
    List<Property> properties = new ArrayList<>();
    for (Class<?> each = type; each != null && each != Enum.class; each = each.getSuperclass()) {
      for (Field field : each.getDeclaredFields()) {
        boolean isData =
            (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                && !field.isSynthetic();
        if (type.isEnum() ? field.isEnumConstant() : isData) {
          Annotation name = annotation(field.getAnnotations(), "SerializedName");
          hasAdapter |= annotation(field.getAnnotations(), "JsonAdapter") != null;
          properties.add(
              new Property(
                  name == null ? field.getName() : String.valueOf(call(name, "value")), field));
        }
      }
    }
    if (hasAdapter) {
      return (value, trees) -> {
        throw ObjectTrees.refusal(type, "it needs a Gson adapter of its own");
      };
    }
    return type.isEnum()
        ? (value, trees) -> trees.convert(nameOf((Enum<?>) value, properties))
        : (value, trees) -> fields(value, properties, trees);
  }

  private static String nameOf(Enum<?> constant, List<Property> constants) {
    return constants.stream()
        .filter(each -> each.field.getName().equals(constant.name()))
        .map(Property::name)
        .findFirst()
        .orElse(constant.name());
  }

  private static JsonNode fields(Object model, List<Property> properties, ObjectTrees trees) {
    boolean isBuiltIn = model.getClass().getName().startsWith(CLIENT);
    ObjectNode tree = Json.object();
    for (Property property : properties) {
      Object value = read(model, property.field);
      if (value == null || (isBuiltIn && isUnset(value, property.field))) {
        continue;
      }
      // The API server stores its own times in UTC.
      JsonNode field =
          trees.convert(
              isBuiltIn && value instanceof OffsetDateTime time ? time.toInstant() : value);
      if (property.field.getAnnotations().length == 0
          && property.name.equals("additionalProperties")) {
        tree.setAll(Json.shallowCopy(field));
      } else {
        tree.set(property.name, field);
      }
    }
    return tree;
  }

  /** The client starts lists and maps as empty ones, which the API server then leaves out. */
  private static boolean isUnset(Object value, Field field) {
    return field.getType() != Object.class
        && ((value instanceof Collection<?> list && list.isEmpty())
            || (value instanceof Map<?, ?> map && map.isEmpty()));
  }

  private static @Nullable Annotation annotation(Annotation[] annotations, String name) {
    for (Annotation annotation : annotations) {
      if (annotation.annotationType().getName().equals(GSON + name)) {
        return annotation;
      }
    }
    return null;
  }

  private static ForeignTypes.Conversion byMethod(String name) {
    return (value, trees) -> trees.convert(call(value, name));
  }

  private static @Nullable Object call(Object target, String method) {
    Class<?> type =
        target instanceof Annotation annotation ? annotation.annotationType() : target.getClass();
    try {
      return type.getMethod(method).invoke(target);
    } catch (ReflectiveOperationException e) {
      throw ObjectTrees.refusal(type, "calling `" + method + "` failed");
    }
  }

  private static @Nullable Object read(Object model, Field field) {
    try {
      if (field.trySetAccessible()) {
        return field.get(model);
      }
      throw ObjectTrees.refusal(model.getClass(), "its module does not open its package");
    } catch (IllegalAccessException e) {
      throw ObjectTrees.refusal(model.getClass(), "`" + field.getName() + "` cannot be read");
    }
  }
}
