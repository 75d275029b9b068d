package dev.pratique.internal.classic.validate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.MemoKey;
import dev.pratique.internal.value.json.Json;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds where in a resource a value lies that an expression picked out of it. Expressions return
 * the resource's own nodes, so a node's identity tells its place.
 */
final class Locator {
  private record Place(JsonNode parent, String key) {}

  private final JsonNode resource;
  private final IdentityHashMap<JsonNode, Place> places = new IdentityHashMap<>();

  private Locator(JsonNode resource) {
    this.resource = resource;
    addChildren(resource);
  }

  /** Returns the value's JSON Pointer, or null if it is not known to lie in the resource. */
  static @Nullable String find(JsonNode value, RuleContext context) {
    JsonNode resource = context.resource();
    if (Json.same(value, resource)) {
      return "";
    }
    return hasIdentity(value)
        ? context.environment().memo(new Key(resource), () -> new Locator(resource)).pointer(value)
        : null;
  }

  /** Booleans, nulls, small numbers and the empty text are one instance wherever they stand. */
  private static boolean hasIdentity(JsonNode value) {
    return value.isContainerNode()
        || (value.isTextual() && !value.textValue().isEmpty())
        || (value.isNumber() && Math.abs(value.doubleValue()) > 10);
  }

  private void addChildren(JsonNode parent) {
    if (parent.isArray()) {
      for (int i = 0; i < parent.size(); i++) {
        add(parent, Integer.toString(i), parent.get(i));
      }
    } else {
      parent.properties().forEach(field -> add(parent, field.getKey(), field.getValue()));
    }
  }

  private void add(JsonNode parent, String key, JsonNode child) {
    if (places.putIfAbsent(child, new Place(parent, key)) == null && child.isContainerNode()) {
      addChildren(child);
    }
  }

  private @Nullable String pointer(JsonNode value) {
    if (Json.same(value, resource)) {
      return "";
    }
    Place place = places.get(value);
    return place == null ? null : Json.pointer(requireNonNull(pointer(place.parent)), place.key);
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
