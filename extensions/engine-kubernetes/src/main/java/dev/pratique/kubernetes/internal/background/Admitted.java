package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A request that this controller allowed. Another webhook, a quota or a conflict may still have
 * stopped it, which only the stored resource can tell.
 */
record Admitted(JsonNode review) {
  private static final Set<String> BOOKKEEPING =
      Set.of("managedFields", "resourceVersion", "generation");

  private JsonNode request() {
    return review.path("request");
  }

  private String operation() {
    return request().path("operation").asText();
  }

  private String subresource() {
    return request().path("subResource").asText("");
  }

  /** Returns whether the request's object is the resource that will be stored. */
  boolean writesResource() {
    return (operation().equals("CREATE") || operation().equals("UPDATE"))
        && subresource().isEmpty();
  }

  JsonNode object() {
    return request().path(operation().equals("DELETE") ? "oldObject" : "object");
  }

  /** Returns the resource that the request is about: for a subresource, its parent. */
  Optional<Ref> target(Catalog catalog) {
    if (subresource().isEmpty()) {
      return Optional.of(Ref.of(object()));
    }
    JsonNode resource = request().path("resource");
    return catalog
        .byPlural(
            resource.path("group").asText(""),
            resource.path("version").asText(),
            resource.path("resource").asText())
        .map(
            kind ->
                new Ref(
                    kind.apiVersion(),
                    kind.kind(),
                    kind.isNamespaced() ? request().path("namespace").asText("") : "",
                    request().path("name").asText("")));
  }

  boolean isSameResource(JsonNode stored) {
    return Trees.uid(stored).equals(Trees.uid(object()));
  }

  /** Returns whether the stored resource, a missing node if there is none, shows the request. */
  boolean tookEffect(JsonNode stored) {
    JsonNode old = request().path("oldObject");
    return switch (operation() + " " + subresource()) {
      case "CREATE " -> !stored.isMissingNode() && isSameResource(stored);
      case "DELETE " -> !isSameResource(stored) || Trees.isTerminating(stored);
      case "CREATE eviction" ->
          stored.isMissingNode() || Trees.isTerminating(stored) || isReplaced(stored);
      case "CREATE binding" -> stored.at("/spec/nodeName").equals(object().at("/target/name"));
      case "UPDATE scale" -> isSameResource(stored) && isScaled(stored);
      // A connection, a token and the like leave no trace.
      default ->
          !operation().equals("UPDATE") || (isSameResource(stored) && shows(stored, old, object()));
    };
  }

  /** A StatefulSet gives the successor of an evicted Pod the same name. */
  private boolean isReplaced(JsonNode stored) {
    String evicted = object().at("/deleteOptions/preconditions/uid").asText("");
    return !evicted.isEmpty() && !evicted.equals(Trees.uid(stored));
  }

  /** A custom resource keeps its replicas wherever it likes; then a new version has to do. */
  private boolean isScaled(JsonNode stored) {
    JsonNode replicas = stored.at("/spec/replicas");
    return replicas.isMissingNode()
        ? !Trees.metadata(stored, "resourceVersion")
            .equals(Trees.metadata(object(), "resourceVersion"))
        : replicas.asLong() == object().at("/spec/replicas").asLong();
  }

  /** Returns whether the stored value is the new one wherever the update changed something. */
  private static boolean shows(JsonNode stored, JsonNode before, JsonNode after) {
    if (before.equals(after)) {
      return true;
    }
    if (!after.isObject() && !(before.isObject() && after.isMissingNode())) {
      return stored.equals(after);
    }
    return Stream.concat(before.properties().stream(), after.properties().stream())
        .map(Map.Entry::getKey)
        .filter(field -> !BOOKKEEPING.contains(field))
        .allMatch(field -> shows(stored.path(field), before.path(field), after.path(field)));
  }
}
