package dev.pratique.internal.extension.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Rule;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.List;

/**
 * A stored resource that is to be mutated.
 *
 * @param subresource empty for the resource itself
 * @param object what the API serves at that subresource
 */
public record Target(JsonNode stored, String subresource, JsonNode object) {
  /** Throws {@link EvaluationException} for a subresource that cannot be read and written. */
  public static Target of(JsonNode stored, String subresource) {
    return switch (subresource) {
      case "", "status", "ephemeralcontainers", "resize", "approval", "finalize" ->
          new Target(stored, subresource, stored);
      case "scale" -> new Target(stored, subresource, scaleOf(stored));
      default ->
          throw new EvaluationException(
              "the subresource `" + subresource + "` cannot be the target of a mutation");
    };
  }

  /** Returns the change to a new state; throws if that would be another resource. */
  public MutatedTarget changedTo(JsonNode desired, Rule rule) {
    if (!identity(desired).equals(identity(object))) {
      throw new EvaluationException(
          "a mutation cannot change the apiVersion, kind, namespace or name of its target");
    }
    return new MutatedTarget(rule, this, desired);
  }

  private static List<String> identity(JsonNode resource) {
    JsonNode metadata = resource.path("metadata");
    return List.of(
        Json.text(resource, "apiVersion"),
        Json.text(resource, "kind"),
        Json.text(metadata, "namespace"),
        Json.text(metadata, "name"));
  }

  private static JsonNode scaleOf(JsonNode stored) {
    ObjectNode scale = Json.object().put("apiVersion", "autoscaling/v1").put("kind", "Scale");
    scale.set(
        "metadata",
        Json.shallowCopy(stored.path("metadata"))
            .retain("name", "namespace", "uid", "resourceVersion", "creationTimestamp"));
    scale.set("spec", Json.shallowCopy(stored.path("spec")).retain("replicas"));
    scale.putObject("status").put("replicas", stored.path("status").path("replicas").asInt());
    return scale;
  }
}
