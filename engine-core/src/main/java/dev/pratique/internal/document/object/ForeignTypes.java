package dev.pratique.internal.document.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.reflect.TypeToken;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The types that Jackson 2 would misread or fail on. They are known by name, so that the engine
 * depends on none of their libraries.
 */
final class ForeignTypes {
  /** Turns an object of one type into a tree. */
  @FunctionalInterface
  interface Conversion {
    JsonNode apply(Object value, ObjectTrees trees);
  }

  /** The tree models whose {@code toString} is JSON. */
  private static final Set<String> JSON_TREES =
      Set.of(
          "com.google.gson.JsonElement",
          "jakarta.json.JsonValue",
          "javax.json.JsonValue",
          "org.json.JSONObject",
          "org.json.JSONArray",
          "io.vertx.core.json.JsonObject",
          "io.vertx.core.json.JsonArray",
          "kotlinx.serialization.json.JsonElement");

  private static final ClassValue<Optional<Conversion>> CONVERSIONS =
      new ClassValue<>() {
        @Override
        protected Optional<Conversion> computeValue(Class<?> type) {
          return Optional.ofNullable(find(type));
        }
      };

  private ForeignTypes() {}

  static @Nullable Conversion conversionOf(Class<?> type) {
    if (!type.getName().startsWith("java.")) {
      return CONVERSIONS.get(type).orElse(null);
    }
    // Kept out of the cache, where a class of the JDK would hold on to the engine's class loader.
    if (Times.covers(type)) {
      return (value, trees) -> TextNode.valueOf(Times.text(value));
    }
    return type == Optional.class ? (value, trees) -> trees.convert(value) : null;
  }

  private static @Nullable Conversion find(Class<?> type) {
    if (JsonNode.class.isAssignableFrom(type) || type.isArray() || type.isPrimitive()) {
      return null;
    }
    for (Class<?> parent : TypeToken.of(type).getTypes().rawTypes()) {
      String name = parent.getName();
      // Jackson 3, and any Jackson that a library has moved into a package of its own.
      if (JSON_TREES.contains(name) || name.endsWith(".databind.JsonNode")) {
        return (value, trees) -> trees.parse(value.toString(), type);
      }
      if (name.endsWith("protobuf.MessageLiteOrBuilder")) {
        return (value, trees) -> {
          throw ObjectTrees.refusal(type, "it is a protobuf message; print it with JsonFormat");
        };
      }
    }
    Conversion model = ClientModels.conversionOf(type);
    if (model != null) {
      return model;
    }
    return hasAnnotationFrom("tools.jackson.", type) ? ForeignTypes::writeWithJackson3 : null;
  }

  /** Returns whether a class, or a field or method of it, has an annotation of a library. */
  static boolean hasAnnotationFrom(String prefix, Class<?> type) {
    return Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
        .filter(each -> !each.getName().startsWith("java."))
        .<AnnotatedElement[]>flatMap(
            each ->
                Stream.of(
                    new AnnotatedElement[] {each},
                    each.getDeclaredFields(),
                    each.getDeclaredMethods()))
        .flatMap(Arrays::stream)
        .flatMap(element -> Arrays.stream(element.getDeclaredAnnotations()))
        .map(Annotation::annotationType)
        .anyMatch(annotation -> annotation.getName().startsWith(prefix));
  }

  /** Only Jackson 3 can run the serializers that such a class names, as fabric8 8's models do. */
  private static JsonNode writeWithJackson3(Object value, ObjectTrees trees) {
    Class<?> type = value.getClass();
    try {
      Class<?> mapper =
          Class.forName("tools.jackson.databind.json.JsonMapper", true, type.getClassLoader());
      Object json =
          mapper
              .getMethod("writeValueAsString", Object.class)
              .invoke(mapper.getMethod("shared").invoke(null), value);
      return trees.parse(String.valueOf(json), type);
    } catch (ReflectiveOperationException e) {
      throw ObjectTrees.refusal(
          type, "Jackson 3 cannot write it: " + (e.getCause() == null ? e : e.getCause()));
    }
  }
}
