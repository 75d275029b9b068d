package dev.pratique.cel.internal.language.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A JSON object seen as a CEL map; values are converted as they are read. */
public final class JsonMap extends MapValue {
  private final ObjectNode node;

  JsonMap(ObjectNode node) {
    this.node = node;
  }

  public ObjectNode node() {
    return node;
  }

  @Override
  public @Nullable Object find(Object key) {
    JsonNode value = key instanceof String name ? node.get(name) : null;
    return value == null ? null : Values.of(value);
  }

  @Override
  public int size() {
    return node.size();
  }

  @Override
  public ListValue keys() {
    Object[] keys = new Object[node.size()];
    Iterator<String> names = node.fieldNames();
    for (int i = 0; i < keys.length; i++) {
      keys[i] = names.next();
    }
    return ListValue.wrap(keys);
  }
}
