package dev.pratique.internal.patch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides which elements of two lists belong together. After the common ends are cut off, short
 * lists get the cheapest edit script, and long ones a greedy one in linear time.
 */
final class ListAlignment {
  enum Step {
    PAIR,
    INSERT,
    REMOVE
  }

  private static final int MOST_EXACT_COMPARISONS = 4096;
  private static final int EDIT_COST = 2;
  private static final int REPLACE_COST = 3;

  private final List<Step> steps = new ArrayList<>();
  private final JsonNode before;
  private final JsonNode after;
  private int start;
  private int beforeEnd;
  private int afterEnd;

  private ListAlignment(JsonNode before, JsonNode after) {
    this.before = before;
    this.after = after;
    this.beforeEnd = before.size();
    this.afterEnd = after.size();
  }

  /** Returns the steps that lead from one list to the other, but for an equal tail. */
  static List<Step> of(JsonNode before, JsonNode after) {
    ListAlignment alignment = new ListAlignment(before, after);
    alignment.align();
    return alignment.steps;
  }

  /** Returns whether one element looks like an edited form of the other. */
  static boolean areRelated(JsonNode before, JsonNode after) {
    if (!before.isObject() || !after.isObject()) {
      return before.isArray() && after.isArray();
    }
    if (before.has("name") && after.has("name")) {
      return haveSameName(before, after);
    }
    int unchanged = 0;
    for (Map.Entry<String, JsonNode> field : before.properties()) {
      if (Json.equal(field.getValue(), after.path(field.getKey()))) {
        unchanged++;
      }
    }
    return 2 * unchanged >= before.size();
  }

  private static boolean haveSameName(JsonNode before, JsonNode after) {
    JsonNode name = before.get("name");
    return name != null && name.equals(after.get("name"));
  }

  private void align() {
    if (isEditedInPlace()) {
      repeat(Step.PAIR, beforeEnd);
      return;
    }
    while (start < Math.min(beforeEnd, afterEnd)
        && Json.equal(before.get(start), after.get(start))) {
      start++;
    }
    while (start < Math.min(beforeEnd, afterEnd)
        && Json.equal(before.get(beforeEnd - 1), after.get(afterEnd - 1))) {
      beforeEnd--;
      afterEnd--;
    }
    repeat(Step.PAIR, start);
    if ((long) (beforeEnd - start) * (afterEnd - start) <= MOST_EXACT_COMPARISONS) {
      alignExactly(beforeEnd - start, afterEnd - start);
    } else {
      alignGreedily();
    }
  }

  private boolean isEditedInPlace() {
    if (beforeEnd != afterEnd) {
      return false;
    }
    for (int i = 0; i < beforeEnd; i++) {
      if (!Json.same(before.get(i), after.get(i)) && !haveSameName(before.get(i), after.get(i))) {
        return false;
      }
    }
    return true;
  }

  private void alignExactly(int rows, int columns) {
    int width = columns + 1;
    int[] cost = new int[(rows + 1) * width];
    for (int i = rows; i >= 0; i--) {
      for (int j = columns; j >= 0; j--) {
        int cell = i * width + j;
        cost[cell] =
            i == rows || j == columns
                ? EDIT_COST * (rows - i + columns - j)
                : Math.min(
                    cost[cell + width + 1] + pairingCost(i, j),
                    EDIT_COST + Math.min(cost[cell + width], cost[cell + 1]));
      }
    }
    for (int i = 0, j = 0; i < rows || j < columns; ) {
      int cell = i * width + j;
      Step step;
      if (i < rows && j < columns && cost[cell] == cost[cell + width + 1] + pairingCost(i, j)) {
        step = Step.PAIR;
      } else {
        step = i < rows && cost[cell] == EDIT_COST + cost[cell + width] ? Step.REMOVE : Step.INSERT;
      }
      steps.add(step);
      i += step == Step.INSERT ? 0 : 1;
      j += step == Step.REMOVE ? 0 : 1;
    }
  }

  private int pairingCost(int row, int column) {
    JsonNode old = before.get(start + row);
    JsonNode wanted = after.get(start + column);
    return Json.equal(old, wanted) ? 0 : areRelated(old, wanted) ? EDIT_COST : REPLACE_COST;
  }

  /** Where the lists differ, skips ahead in the one that reaches the other's element sooner. */
  private void alignGreedily() {
    Remainder old = new Remainder(before, start, beforeEnd);
    Remainder wanted = new Remainder(after, start, afterEnd);
    while (old.size() > 0 && wanted.size() > 0) {
      int insertions = wanted.distanceTo(old.first());
      int removals = old.distanceTo(wanted.first());
      Step step =
          insertions == removals ? Step.PAIR : insertions < removals ? Step.INSERT : Step.REMOVE;
      steps.add(step);
      if (step != Step.INSERT) {
        old.advance();
      }
      if (step != Step.REMOVE) {
        wanted.advance();
      }
    }
    repeat(Step.REMOVE, old.size());
    repeat(Step.INSERT, wanted.size());
  }

  private void repeat(Step step, int times) {
    steps.addAll(Collections.nCopies(times, step));
  }

  /** The elements that are still to be aligned, by their JSON text. */
  private static final class Remainder {
    private final List<String> texts = new ArrayList<>();
    private final Map<String, Deque<Integer>> places = new HashMap<>();
    private int next;

    Remainder(JsonNode list, int from, int to) {
      for (int i = from; i < to; i++) {
        String text = JsonText.write(list.get(i));
        places.computeIfAbsent(text, unused -> new ArrayDeque<>(1)).add(texts.size());
        texts.add(text);
      }
    }

    int size() {
      return texts.size() - next;
    }

    String first() {
      return texts.get(next);
    }

    void advance() {
      next++;
    }

    int distanceTo(String text) {
      Deque<Integer> candidates = places.get(text);
      while (candidates != null && !candidates.isEmpty()) {
        if (candidates.getFirst() >= next) {
          return candidates.getFirst() - next;
        }
        candidates.removeFirst();
      }
      return Integer.MAX_VALUE;
    }
  }
}
