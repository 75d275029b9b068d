package dev.pratique.kubernetes.internal.background.handover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.Request;
import dev.pratique.kubernetes.internal.background.Outlines;
import dev.pratique.kubernetes.internal.background.WriteTimes;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How to tell from the stored resource that an admitted request went through.
 *
 * @param resource what the request is about: for a subresource, its parent
 * @param uid empty if the request does not say
 * @param replacedVersion a {@code resourceVersion} that has to be gone, or empty
 * @param values hashes of what the request sets, by JSON Pointer
 */
public record Confirmation(
    Ref resource,
    Effect effect,
    String uid,
    String replacedVersion,
    Map<String, String> values,
    long admittedAtMillis) {

  private static final Set<String> BOOKKEEPING =
      Set.of("managedFields", "resourceVersion", "generation");
  private static final String REPLICAS = "/spec/replicas";
  private static final int MOST_VALUES = 32;
  private static final int LONGEST_POINTER = 1024;

  /** How far the API server's clock may be behind ours, which its whole seconds add to. */
  private static final Duration SKEW = Duration.ofSeconds(2);

  /** What a request does to its resource. */
  public enum Effect {
    CREATED,
    CHANGED,
    SCALED,
    REMOVED,
    /** A connection, a token and the like leave no trace. */
    NONE
  }

  /** Returns the confirmation of a request in a validating call. */
  public static Confirmation of(JsonNode review, Catalog catalog, Instant admittedAt) {
    JsonNode request = review.path("request");
    String operation = request.path("operation").asText();
    JsonNode old = request.path("oldObject");
    JsonNode object = operation.equals("DELETE") ? old : request.path("object");
    String uid = Trees.uid(object);
    String replaced = "";
    Map<String, String> values = new TreeMap<>();
    Effect effect = operation.equals("UPDATE") ? Effect.CHANGED : Effect.NONE;
    switch (operation + " " + request.path("subResource").asText("")) {
      case "CREATE " -> effect = Effect.CREATED;
      case "DELETE " -> effect = Effect.REMOVED;
      case "CREATE eviction" -> {
        effect = Effect.REMOVED;
        uid = object.at("/deleteOptions/preconditions/uid").asText("");
      }
      case "CREATE binding" -> {
        effect = Effect.CHANGED;
        values.put("/spec/nodeName", Trees.hash(object.at("/target/name")));
      }
      case "UPDATE scale" -> {
        effect = Effect.SCALED;
        replaced = Trees.metadata(object, "resourceVersion");
        values.put(REPLICAS, String.valueOf(object.at(REPLICAS).asLong()));
      }
      default -> {
        if (effect == Effect.CHANGED) {
          collectChanges("", old, object, values);
        }
        // Even a hash would let a weak password be guessed.
        if (Outlines.isSecret(object)
            && values.keySet().removeIf(pointer -> !pointer.startsWith("/metadata/labels/"))) {
          replaced = Trees.metadata(old, "resourceVersion");
        }
      }
    }
    return new Confirmation(
        resourceOf(request, object, catalog),
        effect,
        uid,
        replaced,
        values,
        admittedAt.toEpochMilli());
  }

  /**
   * Returns the confirmation of a request in a mutating call, whose object has no uid yet if it is
   * new, and which later webhooks may still change.
   */
  public static Confirmation ofMutation(Request request, Instant admittedAt) {
    JsonNode old = request.oldResource().orElse(MissingNode.getInstance());
    return new Confirmation(
        new Ref(request.apiVersion(), request.kind(), request.namespace(), request.name()),
        old.isMissingNode() ? Effect.CREATED : Effect.CHANGED,
        Trees.uid(old),
        Trees.metadata(old, "resourceVersion"),
        Map.of(),
        admittedAt.toEpochMilli());
  }

  private static Ref resourceOf(JsonNode request, JsonNode object, Catalog catalog) {
    JsonNode named = request.path("resource");
    if (request.path("subResource").asText("").isEmpty()) {
      return Ref.of(object);
    }
    return catalog
        .byPlural(
            named.path("group").asText(""),
            named.path("version").asText(),
            named.path("resource").asText())
        .map(
            kind ->
                new Ref(
                    kind.apiVersion(),
                    kind.kind(),
                    kind.isNamespaced() ? request.path("namespace").asText("") : "",
                    request.path("name").asText("")))
        .orElse(Ref.of(object));
  }

  private static void collectChanges(
      String pointer, JsonNode before, JsonNode after, Map<String, String> values) {
    if (values.size() == MOST_VALUES
        || pointer.length() > LONGEST_POINTER
        || before.equals(after)) {
      return;
    }
    if (!after.isObject() && !(before.isObject() && after.isMissingNode())) {
      values.put(pointer, Trees.hash(after));
      return;
    }
    Stream.concat(before.properties().stream(), after.properties().stream())
        .map(Map.Entry::getKey)
        .distinct()
        .filter(field -> !(pointer.equals("/metadata") && BOOKKEEPING.contains(field)))
        .forEach(
            field ->
                collectChanges(
                    pointer + "/" + field.replace("~", "~0").replace("/", "~1"),
                    before.path(field),
                    after.path(field),
                    values));
  }

  /** Returns whether what is stored, a missing node if nothing is, is the request's resource. */
  public boolean concerns(JsonNode stored) {
    return !stored.isMissingNode() && (uid.isEmpty() || uid.equals(Trees.uid(stored)));
  }

  /** Returns whether what is stored, a missing node if nothing is, shows the request. */
  boolean isShownBy(JsonNode stored) {
    return switch (effect) {
      case NONE -> true;
      case REMOVED -> !concerns(stored) || Trees.isTerminating(stored);
      case CREATED -> concerns(stored) && (!uid.isEmpty() || isNew(stored));
      case CHANGED -> concerns(stored) && isReplaced(stored) && hasValues(stored);
      // A custom resource keeps its replicas wherever it likes; then a new version has to do.
      case SCALED ->
          concerns(stored)
              && (stored.at(REPLICAS).isMissingNode()
                  ? isReplaced(stored)
                  : stored.at(REPLICAS).asText().equals(values.get(REPLICAS)));
    };
  }

  private boolean isNew(JsonNode stored) {
    return WriteTimes.created(stored) * 1000 >= admittedAtMillis - SKEW.toMillis();
  }

  private boolean isReplaced(JsonNode stored) {
    return replacedVersion.isEmpty()
        || !replacedVersion.equals(Trees.metadata(stored, "resourceVersion"));
  }

  private boolean hasValues(JsonNode stored) {
    return values.entrySet().stream()
        .allMatch(value -> Trees.hash(stored.at(value.getKey())).equals(value.getValue()));
  }
}
