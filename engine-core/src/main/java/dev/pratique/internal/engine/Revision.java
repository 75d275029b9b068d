package dev.pratique.internal.engine;

import dev.pratique.internal.extension.Unit;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a store at one moment. Immutable.
 *
 * <p>A revision is a sorted base and a linked list of the changes since, so making the next one
 * costs the same however much the store holds. Once the list is longer than the base it is folded
 * in, which keeps the cost per change constant on average.
 */
record Revision(SortedMap<String, List<Unit>> base, @Nullable Change latest, int changes) {
  static final Revision EMPTY = new Revision(Collections.emptySortedMap(), null, 0);

  private record Change(String key, List<Unit> units, @Nullable Change earlier) {}

  /** Returns the revision in which a key holds these units, or is gone if there are none. */
  Revision with(String key, List<Unit> units) {
    Revision next = new Revision(base, new Change(key, units, latest), changes + 1);
    return next.changes > base.size() ? new Revision(next.folded(), null, 0) : next;
  }

  /** Returns the units by key, so that every replica runs its policies in the same order. */
  List<Unit> units() {
    return folded().values().stream().flatMap(List::stream).toList();
  }

  private SortedMap<String, List<Unit>> folded() {
    SortedMap<String, List<Unit>> all = new TreeMap<>(base);
    Set<String> seen = new HashSet<>();
    for (Change change = latest; change != null; change = change.earlier) {
      if (seen.add(change.key)) {
        all.put(change.key, change.units);
      }
    }
    all.values().removeIf(List::isEmpty);
    return all;
  }
}
