package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;
import java.util.Map;

/**
 * Cuts resources and reviews down to what may be stored. An outline is a resource's identity and
 * metadata without its content, and is all that is ever stored of a Secret.
 */
public final class Outlines {
  private static final String MARK = "pratique.dev/outline";

  /** Tools such as kubectl copy a whole Secret into an annotation, which is then longer. */
  private static final int LONGEST_ANNOTATION = 64;

  private Outlines() {}

  public static boolean isSecret(JsonNode resource) {
    return resource.path("kind").asText().equals("Secret")
        && resource.path("apiVersion").asText().equals("v1");
  }

  public static boolean isOutline(JsonNode stored) {
    return stored.has(MARK);
  }

  /** Returns just enough of a resource to refer to it. */
  public static JsonNode identity(JsonNode resource) {
    ObjectNode identity = shallowCopy(resource).retain("apiVersion", "kind");
    return identity.set(
        "metadata", shallowCopy(resource.path("metadata")).retain("namespace", "name", "uid"));
  }

  public static JsonNode of(JsonNode resource) {
    ObjectNode outline = Trees.object().put(MARK, true);
    for (String field : List.of("apiVersion", "kind", "type")) {
      if (resource.path(field).isTextual()) {
        outline.set(field, resource.get(field));
      }
    }
    ObjectNode metadata = shallowCopy(resource.path("metadata")).without("managedFields");
    if (metadata.has("annotations")) {
      ObjectNode annotations = shallowCopy(metadata.path("annotations"));
      annotations.properties().removeIf(it -> isLong(it.getValue()));
      metadata.set("annotations", annotations);
    }
    return outline.set("metadata", metadata);
  }

  /**
   * Returns an earlier state of a resource, as far as it was kept. What an outline lacks is taken
   * to be as it is now, and so is everything if nothing was kept.
   */
  public static JsonNode complete(JsonNode kept, JsonNode current) {
    if (!isOutline(kept)) {
      return kept.isEmpty() ? current : kept;
    }
    ObjectNode metadata = kept.path("metadata").deepCopy();
    for (Map.Entry<String, JsonNode> it : current.at("/metadata/annotations").properties()) {
      if (isLong(it.getValue())) {
        Trees.child(metadata, "annotations").putIfAbsent(it.getKey(), it.getValue());
      }
    }
    return shallowCopy(current).set("metadata", metadata);
  }

  /** Returns a review without the objects that can be read from the cluster or that go unread. */
  public static JsonNode slim(JsonNode review, boolean oldObjectIsRead) {
    ObjectNode request = shallowCopy(review.path("request"));
    if (TriggerRequest.writesResource(review)) {
      request.putObject("object");
      if (!oldObjectIsRead && request.hasNonNull("oldObject")) {
        request.putObject("oldObject");
      }
    }
    return Trees.object().set("request", request);
  }

  /** Returns a review in which Secrets are outlines. */
  public static JsonNode withoutSecrets(JsonNode review) {
    ObjectNode request = shallowCopy(review.path("request"));
    for (String field : List.of("object", "oldObject")) {
      if (isSecret(request.path(field))) {
        request.set(field, of(request.path(field)));
      }
    }
    return Trees.object().set("request", request);
  }

  private static boolean isLong(JsonNode annotation) {
    return annotation.asText().length() > LONGEST_ANNOTATION;
  }

  private static ObjectNode shallowCopy(JsonNode object) {
    ObjectNode copy = Trees.object();
    object.properties().forEach(field -> copy.set(field.getKey(), field.getValue()));
    return copy;
  }
}
