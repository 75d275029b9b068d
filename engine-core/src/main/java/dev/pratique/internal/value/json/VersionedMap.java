package dev.pratique.internal.value.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ForwardingMap;
import dev.pratique.internal.value.budget.Budget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a large object that is edited again and again, each time in a copy.
 *
 * <p><b>How it works.</b> A thousand rules that each add a label would copy the labels a thousand
 * times, and the decision would keep every copy. Instead the copies share one {@link Log}: the
 * original map, and the changes since. A copy is just a length of that log. The one that has all of
 * it makes a change by appending, which no earlier copy sees. A look-up finds the latest change to
 * its key within its length, or else asks the original.
 *
 * <p>Anything else, such as going through the entries or changing an earlier copy, first replays
 * the log into a plain map. Like a plain map, one that is no longer changed may be read by any
 * thread.
 */
final class VersionedMap extends ForwardingMap<String, JsonNode> {
  /** A null value removes the key. */
  private record Change(
      String key, @Nullable JsonNode value, int number, @Nullable Change earlierOfKey) {}

  private static final class Log {
    final JsonNode original;
    final Map<String, Change> latestOfKey = new ConcurrentHashMap<>();
    private final List<Change> changes = new ArrayList<>();

    Log(JsonNode original) {
      this.original = original;
    }

    /** Appends a change, unless another copy has done so since the log had this length. */
    synchronized boolean append(int length, String key, @Nullable JsonNode value) {
      if (changes.size() != length) {
        return false;
      }
      Change change = new Change(key, value, length, latestOfKey.get(key));
      changes.add(change);
      latestOfKey.put(key, change);
      return true;
    }

    synchronized List<Change> first(int length) {
      return List.copyOf(changes.subList(0, length));
    }

    synchronized int length() {
      return changes.size();
    }
  }

  /** An object node that lets its map be found again. */
  @SuppressWarnings({"serial", "unchecked"}) // Jackson writes a node as JSON; deepCopy is its own.
  private static final class Node extends ObjectNode {
    Node(VersionedMap fields) {
      super(JsonNodeFactory.instance, fields);
    }

    VersionedMap map() {
      return (VersionedMap) _children;
    }

    // Jackson's own replacement is not inherited outside its package.
    private Object writeReplace() {
      return Json.shallowCopy(this);
    }
  }

  private final Log log;
  private int length;
  private int size;
  private volatile @Nullable Map<String, JsonNode> replayed;

  private VersionedMap(Log log, int length, int size) {
    this.log = log;
    this.length = length;
    this.size = size;
  }

  /** Returns a copy of an object that may be changed, and charges for what that takes. */
  static ObjectNode copyOf(JsonNode object, Budget budget) {
    if (!(object instanceof Node node)) {
      return new Node(new VersionedMap(new Log(object), 0, object.size()));
    }
    VersionedMap source = node.map();
    // A log that has outgrown its map mostly holds values that were overwritten since.
    if (source.replayed == null
        && source.length == source.log.length()
        && source.length <= 2 * source.size) {
      return new Node(new VersionedMap(source.log, source.length, source.size));
    }
    budget.spend(source.size());
    return Json.shallowCopy(object);
  }

  @Override
  protected Map<String, JsonNode> delegate() {
    Map<String, JsonNode> plain = replayed;
    if (plain == null) {
      plain = new LinkedHashMap<>();
      for (Map.Entry<String, JsonNode> field : log.original.properties()) {
        plain.put(field.getKey(), field.getValue());
      }
      for (Change change : log.first(length)) {
        plain.compute(change.key, (key, before) -> change.value);
      }
      replayed = plain;
    }
    return plain;
  }

  @Override
  public @Nullable JsonNode get(@Nullable Object key) {
    if (replayed != null || !(key instanceof String name)) {
      return super.get(key);
    }
    Change change = log.latestOfKey.get(name);
    while (change != null && change.number >= length) {
      change = change.earlierOfKey;
    }
    return change == null ? log.original.get(name) : change.value;
  }

  @Override
  public int size() {
    return replayed == null ? size : super.size();
  }

  @Override
  public boolean isEmpty() {
    return size() == 0;
  }

  @Override
  public @Nullable JsonNode put(@Nullable String key, @Nullable JsonNode value) {
    JsonNode before = get(key);
    return appends(requireNonNull(key), before, requireNonNull(value))
        ? before
        : super.put(key, value);
  }

  @Override
  public @Nullable JsonNode remove(@Nullable Object key) {
    JsonNode before = get(key);
    return key instanceof String name && appends(name, before, null) ? before : super.remove(key);
  }

  private boolean appends(String key, @Nullable JsonNode before, @Nullable JsonNode after) {
    if (replayed != null || length > 2 * size || !log.append(length, key, after)) {
      return false;
    }
    length++;
    size += (after == null ? 0 : 1) - (before == null ? 0 : 1);
    return true;
  }
}
