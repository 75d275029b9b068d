package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pratique.internal.patch.MergeSchema;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One merge into a list whose elements are edited one by one.
 *
 * <p>The order is Kyverno's. The elements that the patch states come first, in its order, then
 * those that its anchors found, then the rest. But where a second key is in use, as the protocol is
 * for ports, only new elements go first.
 */
final class KeyedList {
  private static final class Slot {
    final boolean isNew;
    @Nullable JsonNode value;
    boolean isStated;
    boolean isMentioned;
    boolean leads;

    Slot(@Nullable JsonNode value) {
      this.value = value;
      this.isNew = value == null;
    }
  }

  private final Merger merger;
  private final MergeSchema schema;
  private final List<String> keys;
  private final String name;
  private final List<Slot> existing;
  private final List<Slot> leading = new ArrayList<>();
  private @Nullable Map<String, List<Slot>> byFirstKey;

  KeyedList(Merger merger, JsonNode current, MergeSchema schema, String name) {
    this.merger = merger;
    this.schema = schema;
    this.keys = schema.isMerged() ? schema.mergeKeys() : List.of();
    this.name = name;
    this.existing = new ArrayList<>(current.size());
    for (int i = 0; i < current.size(); i++) {
      JsonNode element = current.get(i);
      if (schema.isMerged() && !element.isObject() && !element.isNull()) {
        throw new EvaluationException(Merger.wrongKind(Json.object(), element));
      }
      existing.add(new Slot(element));
    }
  }

  JsonNode merge(Edit.Elements edit, boolean keepOrder) {
    boolean replaces = edit.directive() == Directive.REPLACE;
    if (replaces) {
      // A stated element finds nothing to merge with.
      byFirstKey = new HashMap<>();
    }
    for (Edit element : edit.stated()) {
      if (element instanceof Edit.Fields fields) {
        mergeByKey(fields);
      } else if (!element.toJson().isNull()) {
        throw lacksKey();
      }
    }
    List<Edit.Fitted> fitted = new ArrayList<>(edit.fitted());
    fitted.sort(Comparator.comparingInt(Edit.Fitted::index));
    for (Edit.Fitted each : fitted) {
      boolean isKeyedByName = !keys.isEmpty() && keys.get(0).equals("name");
      if (!isKeyedByName && !keys.isEmpty() && each.edit().scalar(keys.get(0)) != null) {
        mergeByKey(each.edit());
      } else {
        apply(existing.get(each.index()), each.edit(), isKeyedByName);
      }
    }
    return arranged(keepOrder, replaces);
  }

  private void mergeByKey(Edit.Fields edit) {
    JsonNode key = edit.scalar(keys.get(0));
    if (key == null) {
      throw lacksKey();
    }
    List<Slot> candidates = index().computeIfAbsent(Scalars.text(key), text -> new ArrayList<>(1));
    boolean found = false;
    for (Slot slot : candidates) {
      if (hasSecondKey(slot, edit)) {
        found = true;
        // Of two elements of the patch with one key, the first counts.
        if (!slot.isStated) {
          slot.isStated = true;
          apply(slot, edit, true);
        }
      }
    }
    if (!found) {
      Slot slot = new Slot(null);
      slot.isStated = true;
      candidates.add(slot);
      apply(slot, edit, true);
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
      return Scalars.text(value);
    }
    return key.equals("protocol") ? "TCP" : "";
  }

  private void apply(Slot slot, Edit.Fields edit, boolean leads) {
    if (slot.value != null || slot.isNew) {
      slot.value = merger.merge(slot.value, edit, schema.element(), "");
    }
    slot.isMentioned = true;
    if (leads && !slot.leads) {
      slot.leads = true;
      leading.add(slot);
    }
  }

  private Map<String, List<Slot>> index() {
    if (byFirstKey == null) {
      byFirstKey = new HashMap<>();
      for (Slot slot : existing) {
        JsonNode key = slot.value == null ? null : slot.value.get(keys.get(0));
        if (key != null) {
          byFirstKey.computeIfAbsent(Scalars.text(key), text -> new ArrayList<>(1)).add(slot);
        }
      }
    }
    return byFirstKey;
  }

  private JsonNode arranged(boolean keepOrder, boolean replaces) {
    boolean onlyNewOnesLead = !replaces && (usesSecondKey(existing) || usesSecondKey(leading));
    List<Slot> order = new ArrayList<>(leading.size() + existing.size());
    for (Slot slot : leading) {
      if (slot.isNew || !onlyNewOnesLead) {
        order.add(slot);
      }
    }
    for (Slot slot : existing) {
      if (replaces && !slot.isMentioned) {
        slot.value = null;
      }
      if (onlyNewOnesLead || !slot.leads) {
        order.add(slot);
      }
    }
    ArrayNode list = Json.array();
    Iterator<Slot> asBefore = existing.iterator();
    for (Slot place : order) {
      JsonNode value = (keepOrder && !place.isNew ? asBefore.next() : place).value;
      if (value != null) {
        list.add(value);
      }
    }
    return list;
  }

  private boolean usesSecondKey(List<Slot> slots) {
    for (int i = 0; keys.size() > 1 && i < slots.size(); i++) {
      JsonNode value = slots.get(i).value;
      if (value != null && value.hasNonNull(keys.get(1))) {
        return true;
      }
    }
    return false;
  }

  private EvaluationException lacksKey() {
    return new EvaluationException(
        "an element of `" + name + "` in the patch lacks the merge key `" + keys.get(0) + "`");
  }
}
