package dev.pratique.internal.patch;

import static dev.pratique.internal.patch.Pointer.END_OF_LIST;
import static dev.pratique.internal.patch.Pointer.NO_INDEX;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.patch.JsonPatch.Dialect;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A document while a JSON Patch is applied to it. A map or list is copied when an operation first
 * changes something below it; later operations change that copy, which nobody else has seen. So
 * patches that share a draft copy a long list once, and nothing may keep what lies between them.
 */
public final class Draft {
  private static final String MISSING = "missing value";
  private static final int ELEMENTS_SHIFTED_PER_STEP = 256;

  private final Set<JsonNode> copies = Collections.newSetFromMap(new IdentityHashMap<>(8));
  private final List<JsonNode> paddedLists = new ArrayList<>(0);
  private final boolean lenient;
  private final Budget budget;
  private JsonNode root;

  public Draft(JsonNode root, Dialect dialect, Budget budget) {
    this.root = root;
    this.lenient = dialect == Dialect.KYVERNO;
    this.budget = budget;
  }

  /** Returns the document as the patch has left it. */
  JsonNode endPatch() {
    paddedLists.clear();
    return root;
  }

  void add(Pointer path, JsonNode value) {
    Growth.charge(value, 0, budget);
    if (path.isRoot() && lenient) {
      root = value;
    } else {
      insert("add", path, value, lenient);
    }
  }

  void remove(Pointer path) {
    JsonNode parent = parentOf(path);
    if (parent != null && child(parent, path.lastKey()) != null) {
      detach(path);
    } else if (!lenient && parent != null) {
      throw lacks("remove", path.text(), parent, path.lastKey());
    } else if (!lenient || path.isRoot() || isListWithoutIndex(parent, path)) {
      throw doesNotApply("remove", "path", path);
    }
  }

  void replace(Pointer path, JsonNode value) {
    Growth.charge(value, 0, budget);
    if (path.isRoot()) {
      root = value;
      return;
    }
    JsonNode parent = parentOf(path);
    if (parent == null) {
      throw doesNotApply("replace", "path", path);
    }
    if (read(parent, path.lastKey()) == null) {
      throw doesNotApply("replace", "key", path);
    }
    put(writableParentOf("replace", path, false), path.lastKey(), value);
  }

  void move(Pointer from, Pointer path) {
    JsonNode parent = parentOf(from);
    JsonNode value = parent == null ? null : child(parent, from.lastKey());
    if (value == null) {
      throw lenient || parent == null
          ? doesNotApply("move", "from path", from)
          : lacks("move", from.lastKey(), parent, from.lastKey());
    }
    detach(from);
    Growth.charge(value, path.keys().size(), budget);
    insert("move", path, value, false);
  }

  void copy(Pointer from, Pointer path) {
    JsonNode parent = parentOf(from);
    JsonNode value = from.isRoot() ? root : parent == null ? null : read(parent, from.lastKey());
    if (value == null) {
      throw lenient || parent == null
          ? doesNotApply("copy", "from path", from)
          : lacks("copy", from.text(), parent, from.lastKey());
    }
    Growth.charge(value, path.keys().size(), budget);
    // The value is about to be in two places, so no part of it may be changed in place any more.
    copies.clear();
    insert("copy", path, value, false);
  }

  void test(Pointer path, JsonNode expected) {
    JsonNode actual = root;
    if (!path.isRoot()) {
      JsonNode parent = parentOf(path);
      actual = parent == null ? null : child(parent, path.lastKey());
      if (actual == null && !lenient && parent != null && parent.isArray()) {
        throw lacks("test", path.text(), parent, path.lastKey());
      }
      if (actual == null && (parent == null || parent.isArray())) {
        throw new EvaluationException(
            "test operation does not apply: is missing path: " + path.text() + ": " + MISSING);
      }
    }
    if (!Json.equal(actual == null ? NullNode.getInstance() : actual, expected)) {
      throw new FailedTestException(path.text());
    }
  }

  private static boolean isListWithoutIndex(@Nullable JsonNode parent, Pointer path) {
    return parent != null && parent.isArray() && Pointer.index(path.lastKey()) == NO_INDEX;
  }

  private void insert(String operation, Pointer path, JsonNode value, boolean createParents) {
    if (path.isRoot()) {
      throw doesNotApply(operation, "path", path);
    }
    JsonNode parent = writableParentOf(operation, path, createParents);
    String key = path.lastKey();
    if (!(parent instanceof ArrayNode list)) {
      put(parent, key, value);
      return;
    }
    int index = key.equals(END_OF_LIST) ? list.size() : position(key, list.size() + 1);
    if (index < 0) {
      throw new EvaluationException(
          "error in %s for path: '%s': Unable to access invalid index: %s: invalid index referenced"
              .formatted(operation, path.text(), key));
    }
    chargeForShifting(list, index);
    list.insert(index, value);
  }

  private void chargeForShifting(ArrayNode list, int index) {
    budget.spend((list.size() - index) / ELEMENTS_SHIFTED_PER_STEP);
  }

  private void detach(Pointer path) {
    JsonNode parent = writableParentOf("remove", path, false);
    if (parent instanceof ArrayNode list) {
      int index = position(path.lastKey(), list.size());
      chargeForShifting(list, index);
      list.remove(index);
    } else {
      ((ObjectNode) parent).remove(path.lastKey());
    }
  }

  private @Nullable JsonNode parentOf(Pointer path) {
    List<String> keys = path.keys();
    budget.spend(keys.size());
    JsonNode node = root;
    for (int i = 0; node != null && i < keys.size() - 1; i++) {
      node = child(node, keys.get(i));
    }
    return node != null && node.isContainerNode() && !path.isRoot() ? node : null;
  }

  private JsonNode writableParentOf(String operation, Pointer path, boolean create) {
    List<String> keys = path.keys();
    Growth.checkDepth(keys.size(), budget);
    if (!root.isContainerNode()) {
      throw doesNotApply(operation, "path", path);
    }
    root = writable(root);
    JsonNode node = root;
    for (int i = 0; i < keys.size() - 1; i++) {
      String key = keys.get(i);
      JsonNode next = child(node, key);
      if (create && (next == null || (next.isNull() && !isPadded(node)))) {
        next = createParent(node, key, keys.get(i + 1));
      } else if (next != null && next.isContainerNode()) {
        next = writable(next);
        put(node, key, next);
      }
      if (next == null || !next.isContainerNode()) {
        throw doesNotApply(operation, "path", path);
      }
      node = next;
    }
    return node;
  }

  /** Creates a list if the next key is an index, else a map. Nulls fill a list up to an index. */
  private @Nullable JsonNode createParent(JsonNode holder, String key, String nextKey) {
    int nextIndex = Pointer.index(nextKey);
    JsonNode created =
        nextIndex != NO_INDEX || nextKey.equals(END_OF_LIST)
            ? padded(Json.array(), nextIndex)
            : Json.object();
    copies.add(created);
    if (holder instanceof ArrayNode list) {
      int index = Pointer.index(key) == -1 ? list.size() : Pointer.index(key);
      if (index < 0) {
        return null;
      }
      padded(list, index).insert(index, created);
    } else {
      put(holder, key, created);
    }
    return created;
  }

  private ArrayNode padded(ArrayNode list, int size) {
    budget.grow(Growth.BYTES_PER_VALUE * Math.max(0, (long) size - list.size()));
    if (list.size() < size) {
      paddedLists.add(list);
    }
    while (list.size() < size) {
      list.addNull();
    }
    return list;
  }

  /** Kyverno creates nothing below a null that it has put in itself. */
  private boolean isPadded(JsonNode list) {
    return paddedLists.stream().anyMatch(padded -> Json.same(padded, list));
  }

  private JsonNode writable(JsonNode container) {
    if (copies.contains(container)) {
      return container;
    }
    JsonNode copy;
    if (container instanceof ArrayNode list) {
      budget.spend(list.size());
      copy = Json.array().addAll(list);
    } else {
      copy = Json.copyToEdit(container, budget);
    }
    copies.add(copy);
    return copy;
  }

  private @Nullable JsonNode read(JsonNode parent, String key) {
    JsonNode value = child(parent, key);
    return value == null && !lenient && parent.isObject() ? NullNode.getInstance() : value;
  }

  private static @Nullable JsonNode child(JsonNode parent, String key) {
    return parent.isArray() ? parent.get(position(key, parent.size())) : parent.get(key);
  }

  private static void put(JsonNode parent, String key, JsonNode value) {
    if (parent instanceof ArrayNode list) {
      list.set(position(key, list.size()), value);
    } else {
      ((ObjectNode) parent).set(key, value);
    }
  }

  /** Returns the place that a key names among so many, or a negative number. */
  private static int position(String key, int places) {
    int index = Pointer.index(key);
    return index >= places ? -1 : index < 0 ? index + places : index;
  }

  private EvaluationException doesNotApply(String operation, String what, Pointer path) {
    boolean isQuoted = operation.equals("add") || (operation.equals("remove") && !lenient);
    String place = isQuoted ? '"' + path.text() + '"' : path.text();
    boolean isDestination =
        !lenient && what.equals("path") && (operation.equals("copy") || operation.equals("move"));
    return new EvaluationException(
        "%s operation does not apply: doc is missing %s: %s: %s"
            .formatted(operation, isDestination ? "destination path" : what, place, MISSING));
  }

  /** Says in the API server's words that a map or a list lacks a key. */
  private static EvaluationException lacks(
      String operation, String place, JsonNode parent, String key) {
    String cause =
        !parent.isArray()
            ? "Unable to remove nonexistent key: " + key + ": " + MISSING
            : Pointer.index(key) == NO_INDEX
                ? "strconv.Atoi: parsing \"" + key + "\": invalid syntax"
                : "Unable to access invalid index: " + key + ": invalid index referenced";
    return new EvaluationException(
        "error in %s for %s: '%s': %s"
            .formatted(operation, operation.equals("copy") ? "from" : "path", place, cause));
  }
}
