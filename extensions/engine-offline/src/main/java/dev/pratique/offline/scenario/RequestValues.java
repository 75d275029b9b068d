package dev.pratique.offline.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Request;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The values that make the request itself: its operation, and fields of its two objects. */
record RequestValues(SortedMap<String, JsonNode> values) {
  static final RequestValues NONE = new RequestValues(new TreeMap<>());

  private static final String OPERATION = "request.operation";
  private static final String OBJECT = "request.object";
  private static final String OLD_OBJECT = "request.oldObject";
  private static final Set<String> OPERATIONS = Set.of("CREATE", "UPDATE", "DELETE", "CONNECT");

  static RequestValues among(Map<String, JsonNode> all) {
    SortedMap<String, JsonNode> values = new TreeMap<>(all);
    String operation = all.containsKey(OPERATION) ? all.get(OPERATION).asText() : "";
    values
        .entrySet()
        .removeIf(
            value ->
                !isPartOfRequest(value)
                    && !(isBelow(value.getKey(), OLD_OBJECT) && !operation.isEmpty()));
    return new RequestValues(values);
  }

  // Values of the old object stay variables too, since a creation has no old object to put them in.
  static boolean isPartOfRequest(Map.Entry<String, JsonNode> value) {
    return value.getKey().equals(OPERATION)
        ? OPERATIONS.contains(value.getValue().asText())
        : isBelow(value.getKey(), OBJECT);
  }

  private static boolean isBelow(String name, String root) {
    return name.equals(root) || name.startsWith(root + ".");
  }

  /**
   * Returns the request; an update is from the resource as written to the resource as it is now.
   */
  Request request(JsonNode written, JsonNode current) {
    JsonNode operation = values.get(OPERATION);
    return switch (operation == null ? "CREATE" : operation.asText()) {
      case "UPDATE" -> Request.update(overlaid(written, OLD_OBJECT), overlaid(current, OBJECT));
      case "DELETE" -> Request.delete(overlaid(overlaid(current, OBJECT), OLD_OBJECT));
      case "CONNECT" -> Request.connect(overlaid(current, OBJECT));
      default -> Request.create(overlaid(current, OBJECT));
    };
  }

  private JsonNode overlaid(JsonNode resource, String root) {
    JsonNode result = resource;
    for (Map.Entry<String, JsonNode> value : values.entrySet()) {
      if (isBelow(value.getKey(), root)) {
        List<String> path = Scope.dottedPath(value.getKey());
        result =
            merged(
                result, Json.with(Json.object(), path.subList(2, path.size()), value.getValue()));
      }
    }
    return result;
  }

  private static JsonNode merged(JsonNode base, JsonNode overlay) {
    if (!base.isObject() || !overlay.isObject()) {
      return overlay;
    }
    ObjectNode merged = Json.shallowCopy(base);
    overlay
        .properties()
        .forEach(
            field ->
                merged.set(field.getKey(), merged(base.path(field.getKey()), field.getValue())));
    return merged;
  }
}
