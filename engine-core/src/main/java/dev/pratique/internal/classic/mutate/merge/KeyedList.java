package dev.pratique.internal.classic.mutate.merge;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.pratique.internal.patch.MergeSchema;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A list whose elements are edited one by one, by one merge or by each turn of a loop. Not
 * thread-safe.
 *
 * <p>The order is Kyverno's. The elements that the patch states come first, in its order, then
 * those that its anchors found, then the rest. But where a second key is in use, as the protocol is
 * for ports, only new elements go first. An element moves to the front by getting a rank below all
 * others, so a merge touches no element that it does not name.
 */
final class KeyedList {
  /** About what a merge takes for an element, with its edit and its place in the indexes. */
  static final int BYTES_PER_ELEMENT = 320;

  private static final int BYTES_PER_SLOT = 64;
  private static final int LONGEST_SEARCHED = 8;
  private static final Comparator<Slot> IN_ORDER = Comparator.comparingInt(slot -> slot.rank);

  private static final class Slot {
    final int id;
    int rank;

    /** Null once the element is deleted. */
    @Nullable JsonNode value;

    /** The last merges in which the patch stated it, mentioned it, and moved it to the front. */
    int statedIn;

    int mentionedIn;
    int ledIn;

    Slot(int id, @Nullable JsonNode value) {
      this.id = id;
      this.rank = id;
      this.value = value;
    }
  }

  private final MergeSchema schema;
  private final List<String> keys;
  private final String name;
  private final Budget budget;

  /** By id, which for an element of the original list is its position there. */
  private final List<Slot> slots;

  private final List<Slot> ordered;
  private final List<Slot> leading = new ArrayList<>();
  private @Nullable FieldIndex byKey;
  private @Nullable Map<String, FieldIndex> byAnchor;
  private @Nullable List<JsonNode> values;
  private int frontRank;
  private int withSecondKey;
  private int merges;
  private int firstNewId;

  KeyedList(JsonNode current, MergeSchema schema, String name, Budget budget) {
    this.schema = schema;
    this.keys = schema.isMerged() ? schema.mergeKeys() : List.of();
    this.name = name;
    this.budget = budget;
    budget.checkScratch(current.size(), BYTES_PER_ELEMENT);
    this.slots = new ArrayList<>(current.size() + 1);
    budget.spend(current.size());
    for (int i = 0; i < current.size(); i++) {
      JsonNode element = current.get(i);
      if (schema.isMerged() && !element.isObject() && !element.isNull()) {
        throw new EvaluationException(Merger.wrongKind(Json.object(), element));
      }
      slots.add(new Slot(i, element));
      withSecondKey += countSecondKey(element);
    }
    this.ordered = new ArrayList<>(slots);
  }

  /** Returns the elements in their order. */
  List<JsonNode> values() {
    if (values == null) {
      values = new ArrayList<>(ordered.size());
      for (Slot slot : inOrder()) {
        values.add(requireNonNull(slot.value));
      }
    }
    return values;
  }

  JsonNode toJson() {
    return new ArrayNode(JsonNodeFactory.instance, values());
  }

  JsonNode element(int id) {
    return requireNonNull(slots.get(id).value);
  }

  /** Returns the ids of all elements, in their order. */
  int[] ids() {
    return inOrder().stream().mapToInt(slot -> slot.id).toArray();
  }

  /** Returns the ids of the elements whose field may match a plain text, in their order. */
  int[] idsMatching(String field, String text) {
    if (byAnchor == null) {
      byAnchor = new HashMap<>();
    }
    FieldIndex index = byAnchor.computeIfAbsent(field, key -> indexed(FieldIndex.forAnchor(key)));
    return sorted(index.mayMatch(text)).stream().mapToInt(slot -> slot.id).toArray();
  }

  private List<Slot> inOrder() {
    budget.spend(ordered.size());
    ordered.removeIf(slot -> slot.value == null);
    // Few elements have moved since the last time, and this sort is linear then.
    ordered.sort(IN_ORDER);
    return ordered;
  }

  private FieldIndex indexed(FieldIndex index) {
    budget.spend(slots.size());
    slots.forEach(slot -> index.update(slot.id, slot.value));
    return index;
  }

  private List<Slot> sorted(Collection<Integer> ids) {
    budget.spend(ids.size());
    List<Slot> found = new ArrayList<>(ids.size() + 1);
    ids.forEach(id -> found.add(slots.get(id)));
    found.sort(IN_ORDER);
    return found;
  }

  void merge(Edit.Elements edit, Merger merger, boolean keepsOrder) {
    merges++;
    firstNewId = slots.size();
    values = null;
    boolean replaces = edit.directive() == Directive.REPLACE;
    Turn turn = new Turn(merger, replaces);
    for (Edit element : edit.stated()) {
      if (element instanceof Edit.Fields fields) {
        turn.mergeByKey(fields);
      } else if (!element.toJson().isNull()) {
        throw lacksKey();
      }
    }
    List<Edit.Fitted> fitted = new ArrayList<>(edit.fitted());
    fitted.sort(Comparator.comparingInt(each -> slots.get(each.id()).rank));
    boolean isKeyedByName = !keys.isEmpty() && keys.get(0).equals("name");
    for (Edit.Fitted each : fitted) {
      if (!isKeyedByName && !keys.isEmpty() && each.edit().scalar(keys.get(0)) != null) {
        turn.mergeByKey(each.edit());
      } else {
        turn.apply(slots.get(each.id()), each.edit(), isKeyedByName);
      }
    }
    arrange(keepsOrder, !replaces && withSecondKey > 0);
    if (replaces) {
      ordered.stream().filter(slot -> slot.mentionedIn != merges).forEach(turn::delete);
    }
    turn.updateIndexes();
  }

  /** One merge. It finds elements by the keys that they had when it began. */
  private final class Turn {
    private final Merger merger;
    private final boolean replaces;
    private final List<Slot> touched = new ArrayList<>();
    private final Map<String, List<Slot>> found = new HashMap<>();

    Turn(Merger merger, boolean replaces) {
      this.merger = merger;
      this.replaces = replaces;
    }

    void mergeByKey(Edit.Fields edit) {
      JsonNode key = edit.scalar(keys.get(0));
      if (key == null) {
        throw lacksKey();
      }
      List<Slot> candidates = found.computeIfAbsent(MergeScalars.text(key), this::withKey);
      boolean isThere = false;
      for (Slot slot : candidates) {
        if (hasSecondKey(slot, edit)) {
          isThere = true;
          // Of two elements of the patch with one key, the first counts.
          if (slot.statedIn != merges) {
            slot.statedIn = merges;
            apply(slot, edit, true);
          }
        }
      }
      if (!isThere) {
        budget.grow(BYTES_PER_SLOT);
        Slot slot = new Slot(slots.size(), null);
        slot.statedIn = merges;
        slots.add(slot);
        ordered.add(slot);
        candidates.add(slot);
        apply(slot, edit, true);
      }
    }

    private List<Slot> withKey(String text) {
      if (replaces) {
        return new ArrayList<>(1);
      }
      if (byKey == null && merges == 1 && slots.size() <= LONGEST_SEARCHED) {
        return search(text);
      }
      if (byKey == null) {
        byKey = indexed(FieldIndex.forKey(keys.get(0)));
      }
      return sorted(byKey.mayMatch(text));
    }

    private List<Slot> search(String text) {
      List<Slot> matching = new ArrayList<>(2);
      for (Slot slot : slots) {
        JsonNode key = slot.value == null ? null : slot.value.get(keys.get(0));
        if (key != null && MergeScalars.text(key).equals(text)) {
          matching.add(slot);
        }
      }
      return matching;
    }

    void apply(Slot slot, Edit.Fields edit, boolean leads) {
      if (slot.value != null || isNew(slot)) {
        set(slot, merger.merge(slot.value, edit, schema.element(), ""));
      }
      slot.mentionedIn = merges;
      if (leads && slot.ledIn != merges) {
        slot.ledIn = merges;
        leading.add(slot);
      }
    }

    void delete(Slot slot) {
      set(slot, null);
    }

    private void set(Slot slot, @Nullable JsonNode value) {
      withSecondKey += countSecondKey(value) - countSecondKey(slot.value);
      slot.value = value;
      touched.add(slot);
    }

    void updateIndexes() {
      for (Slot slot : touched) {
        if (byKey != null) {
          byKey.update(slot.id, slot.value);
        }
        if (byAnchor != null) {
          byAnchor.values().forEach(index -> index.update(slot.id, slot.value));
        }
      }
    }
  }

  private boolean isNew(Slot slot) {
    return slot.id >= firstNewId;
  }

  private void arrange(boolean keepsOrder, boolean onlyNewOnesLead) {
    if (onlyNewOnesLead) {
      leading.removeIf(slot -> !isNew(slot));
    } else if (keepsOrder) {
      keepOldOnesInOrder();
    }
    for (int i = leading.size() - 1; i >= 0; i--) {
      leading.get(i).rank = --frontRank;
    }
    leading.clear();
  }

  /** The places that old elements would move to go to the first of them, so none overtakes. */
  private void keepOldOnesInOrder() {
    while (!leading.isEmpty() && !isNew(leading.get(leading.size() - 1))) {
      leading.remove(leading.size() - 1);
    }
    if (!leading.stream().allMatch(this::isNew)) {
      budget.spend(ordered.size());
      Iterator<Slot> old =
          ordered.stream()
              .filter(slot -> !isNew(slot) && (slot.value != null || slot.mentionedIn == merges))
              .sorted(IN_ORDER)
              .iterator();
      leading.replaceAll(slot -> isNew(slot) ? slot : old.next());
    }
  }

  private boolean hasSecondKey(Slot slot, Edit.Fields edit) {
    if (keys.size() < 2) {
      return true;
    }
    if (slot.value == null) {
      return false;
    }
    String key = keys.get(1);
    String own = secondKey(key, slot.value.get(key));
    String wanted = secondKey(key, edit.scalar(key));
    return own.isEmpty() || wanted.isEmpty() || own.equals(wanted);
  }

  private static String secondKey(String key, @Nullable JsonNode value) {
    if (value != null && !value.isNull()) {
      return MergeScalars.text(value);
    }
    return key.equals("protocol") ? "TCP" : "";
  }

  private int countSecondKey(@Nullable JsonNode element) {
    return keys.size() > 1 && element != null && element.hasNonNull(keys.get(1)) ? 1 : 0;
  }

  private EvaluationException lacksKey() {
    return new EvaluationException(
        "an element of `" + name + "` in the patch lacks the merge key `" + keys.get(0) + "`");
  }
}
