package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ids of a list's elements by the value of one of their fields. Not thread-safe. */
final class FieldIndex {
  /** Stands for every list and map, since a text in a pattern may match all of a list. */
  private static final Object CONTAINER = new Object();

  private final String field;
  private final boolean isForAnchor;
  private final Map<Object, List<Integer>> ids = new HashMap<>();
  private final List<@Nullable Object> keyOfId = new ArrayList<>();

  private FieldIndex(String field, boolean isForAnchor) {
    this.field = field;
    this.isForAnchor = isForAnchor;
  }

  static FieldIndex forKey(String field) {
    return new FieldIndex(field, false);
  }

  static FieldIndex forAnchor(String field) {
    return new FieldIndex(field, true);
  }

  /** Notes an element's present value; null if it is gone. */
  void update(int id, @Nullable JsonNode element) {
    JsonNode value = element == null ? null : element.get(field);
    Object key =
        value == null
            ? null
            : isForAnchor && value.isContainerNode() ? CONTAINER : MergeScalars.text(value);
    while (keyOfId.size() <= id) {
      keyOfId.add(null);
    }
    if (!Objects.equals(keyOfId.set(id, key), key) && key != null) {
      ids.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(id);
    }
  }

  Set<Integer> mayMatch(String text) {
    Set<Integer> found = new HashSet<>();
    for (Object key : List.of(text, CONTAINER)) {
      List<Integer> listed = ids.get(key);
      if (listed != null) {
        // An element stays listed under an earlier value until that is looked up.
        listed.removeIf(id -> !key.equals(keyOfId.get(id)) || !found.add(id));
      }
    }
    return found;
  }
}
