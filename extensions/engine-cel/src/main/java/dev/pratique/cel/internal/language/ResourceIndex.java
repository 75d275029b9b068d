package dev.pratique.cel.internal.language;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a map or a list lies in a resource, by its identity. It searches breadth first and
 * only as far as it has to, since what policies loop over lies near the top. Not thread-safe.
 */
final class ResourceIndex {
  private final IdentityHashMap<JsonNode, JsonNode> parents = new IdentityHashMap<>();
  private final IdentityHashMap<JsonNode, Object> keys = new IdentityHashMap<>();
  private final Deque<JsonNode> unopened = new ArrayDeque<>();
  private final JsonNode resource;
  private final Budget budget;

  ResourceIndex(JsonNode resource, Budget budget) {
    this.resource = resource;
    this.budget = budget;
    unopened.add(resource);
  }

  @Nullable Culprit find(JsonNode wanted) {
    if (Json.same(wanted, resource)) {
      return new Culprit("", resource);
    }
    while (!parents.containsKey(wanted) && !unopened.isEmpty()) {
      JsonNode parent = unopened.remove();
      budget.spend(parent.size());
      for (int i = 0; parent.isArray() && i < parent.size(); i++) {
        note(parent, i, parent.get(i));
      }
      parent.properties().forEach(field -> note(parent, field.getKey(), field.getValue()));
    }
    JsonNode parent = parents.get(wanted);
    Culprit above = parent == null ? null : find(parent);
    return above == null
        ? null
        : new Culprit(Json.pointer(above.pointer(), String.valueOf(keys.get(wanted))), wanted);
  }

  private void note(JsonNode parent, Object key, JsonNode child) {
    if (child.isContainerNode() && parents.putIfAbsent(child, parent) == null) {
      keys.put(child, key);
      unopened.add(child);
    }
  }
}
