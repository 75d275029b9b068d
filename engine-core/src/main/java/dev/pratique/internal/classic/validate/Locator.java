package dev.pratique.internal.classic.validate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.MemoKey;
import dev.pratique.internal.value.json.Json;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds where in a resource a value lies that an expression picked out of it. Expressions return
 * the resource's own nodes, so a node's identity tells its place. The first few values are searched
 * for, which takes no memory; a rule that reports every element of a list gets an index.
 */
final class Locator {
  private static final int SEARCHES_BEFORE_INDEXING = 32;

  /** The key is null for an element of a list. */
  private record Place(JsonNode parent, @Nullable String key, int index) {}

  private final JsonNode resource;
  private final IdentityHashMap<JsonNode, Place> places = new IdentityHashMap<>(0);
  private int searches;

  private Locator(JsonNode resource) {
    this.resource = resource;
  }

  /** Returns the value's JSON Pointer, or null if it is not known to lie in the resource. */
  static @Nullable String find(JsonNode value, RuleContext context) {
    JsonNode resource = context.resource();
    if (Json.same(value, resource)) {
      return "";
    }
    return hasIdentity(value)
        ? context.environment().memo(new Key(resource), () -> new Locator(resource)).find(value)
        : null;
  }

  /** Booleans, nulls, small numbers and the empty text are one instance wherever they stand. */
  private static boolean hasIdentity(JsonNode value) {
    return value.isContainerNode()
        || (value.isTextual() && !value.textValue().isEmpty())
        || (value.isNumber() && Math.abs(value.doubleValue()) > 10);
  }

  private @Nullable String find(JsonNode value) {
    if (searches++ < SEARCHES_BEFORE_INDEXING) {
      return search(resource, value);
    }
    if (places.isEmpty()) {
      indexChildren(resource);
    }
    return lookUp(value);
  }

  private static @Nullable String search(JsonNode within, JsonNode value) {
    if (Json.same(within, value)) {
      return "";
    }
    if (within.isArray()) {
      for (int i = 0; i < within.size(); i++) {
        String below = search(within.get(i), value);
        if (below != null) {
          return "/" + i + below;
        }
      }
    } else if (!within.isEmpty()) {
      for (Map.Entry<String, JsonNode> field : within.properties()) {
        String below = search(field.getValue(), value);
        if (below != null) {
          return Json.pointer("", field.getKey()) + below;
        }
      }
    }
    return null;
  }

  private void indexChildren(JsonNode parent) {
    if (parent.isArray()) {
      for (int i = 0; i < parent.size(); i++) {
        index(parent.get(i), new Place(parent, null, i));
      }
    } else {
      parent.properties().forEach(it -> index(it.getValue(), new Place(parent, it.getKey(), 0)));
    }
  }

  private void index(JsonNode child, Place place) {
    if (places.putIfAbsent(child, place) == null && !child.isEmpty()) {
      indexChildren(child);
    }
  }

  private @Nullable String lookUp(JsonNode value) {
    Place place = places.get(value);
    if (place == null) {
      return Json.same(value, resource) ? "" : null;
    }
    String step = place.key == null ? Integer.toString(place.index) : place.key;
    return Json.pointer(requireNonNull(lookUp(place.parent)), step);
  }

  /**
   * Tells the new object of an evaluation from the old and the mutated ones without reading them.
   */
  private record Key(JsonNode resource) implements MemoKey<Locator> {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && Json.same(resource, key.resource);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(resource);
    }
  }
}
