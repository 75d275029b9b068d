package dev.pratique.internal.value.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a small object that a mutation makes or copies, in two arrays. Each rule copies the
 * objects on the way to its change, and a copy of this is one short array: it shares the keys until
 * it adds one. A removed field keeps its place, with a null value.
 */
final class FlatMap extends AbstractMap<String, JsonNode> {
  private static final int LONGEST_SEARCHED = 32;

  /** An object node that lets its map be found again. */
  @SuppressWarnings({"serial", "unchecked"}) // Jackson writes a node as JSON; deepCopy is its own.
  private static final class Node extends ObjectNode {
    Node(FlatMap fields) {
      super(JsonNodeFactory.instance, fields);
    }

    FlatMap map() {
      return (FlatMap) _children;
    }

    // Jackson's own replacement is not inherited outside its package.
    private Object writeReplace() {
      return Json.shallowCopy(this);
    }

    // Keeps the inherited method, which every rule runs, from seeing a further type of map.
    @Override
    public @Nullable JsonNode get(String key) {
      return map().get(key);
    }
  }

  private String[] keys;
  private @Nullable JsonNode[] values;
  private boolean sharesKeys;
  private int places;
  private int size;
  private @Nullable Map<String, Integer> index;

  private FlatMap(String[] keys, @Nullable JsonNode[] values) {
    this.keys = keys;
    this.values = values;
  }

  static ObjectNode withRoomFor(int fields) {
    return new Node(new FlatMap(new String[fields], new JsonNode[fields]));
  }

  static ObjectNode copyOf(JsonNode object) {
    if (object instanceof Node node && node.map().index == null) {
      FlatMap source = node.map();
      FlatMap copy = new FlatMap(source.keys, source.values.clone());
      copy.sharesKeys = true;
      copy.places = source.places;
      copy.size = source.size;
      return new Node(copy);
    }
    FlatMap copy = new FlatMap(new String[object.size() + 2], new JsonNode[object.size() + 2]);
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      copy.append(field.getKey(), field.getValue());
    }
    return new Node(copy);
  }

  @SuppressWarnings("ReferenceEquality") // Parsers and compilers intern keys.
  private int placeOf(String key) {
    if (index != null) {
      return index.getOrDefault(key, -1);
    }
    for (int i = 0; i < places; i++) {
      if (keys[i] == key) {
        return i;
      }
    }
    int hash = key.hashCode();
    for (int i = 0; i < places; i++) {
      if (keys[i].hashCode() == hash && keys[i].equals(key)) {
        return i;
      }
    }
    return -1;
  }

  private void append(String key, JsonNode value) {
    if (places == keys.length) {
      values = Arrays.copyOf(values, 2 * places + 2);
    }
    if (places == keys.length || sharesKeys) {
      keys = Arrays.copyOf(keys, values.length);
      sharesKeys = false;
    }
    keys[places] = key;
    values[places++] = value;
    size++;
    if (places > LONGEST_SEARCHED) {
      index = index == null ? new HashMap<>() : index;
      while (index.size() < places) {
        index.put(keys[index.size()], index.size());
      }
    }
  }

  private @Nullable JsonNode replaceAt(int place, @Nullable JsonNode value) {
    JsonNode before = values[place];
    values[place] = value;
    size += (value == null ? 0 : 1) - (before == null ? 0 : 1);
    return before;
  }

  @Override
  public @Nullable JsonNode get(@Nullable Object key) {
    int place = key instanceof String name ? placeOf(name) : -1;
    return place < 0 ? null : values[place];
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return get(key) != null;
  }

  @Override
  public @Nullable JsonNode put(String key, JsonNode value) {
    int place = placeOf(key);
    if (place >= 0) {
      return replaceAt(place, value);
    }
    append(key, value);
    return null;
  }

  @Override
  public @Nullable JsonNode remove(@Nullable Object key) {
    int place = key instanceof String name ? placeOf(name) : -1;
    return place < 0 ? null : replaceAt(place, null);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Set<Entry<String, JsonNode>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Entry<String, JsonNode>> iterator() {
        return new Entries();
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  private final class Entries implements Iterator<Entry<String, JsonNode>> {
    private int next;
    private int last = -1;

    @Override
    public boolean hasNext() {
      while (next < places && values[next] == null) {
        next++;
      }
      return next < places;
    }

    @Override
    @SuppressWarnings("serial")
    public Entry<String, JsonNode> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      last = next++;
      return new SimpleEntry<>(keys[last], requireNonNull(values[last])) {
        @Override
        public JsonNode setValue(JsonNode value) {
          put(getKey(), value);
          return super.setValue(value);
        }
      };
    }

    @Override
    public void remove() {
      replaceAt(last, null);
    }
  }
}
