package dev.pratique.cel.internal.library;

import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.CelByteString;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.Arithmetic;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.EqualityAndOrder;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.internal.value.budget.Budget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** The {@code lists} and {@code sets} extensions, and Kubernetes' functions on lists. */
final class Lists implements Library {
  private static final String TWO_SETS = "list<T>, list<T> -> bool";

  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "slice" -> overloads.method("list<T>, int, int -> list<T>", Lists::slice);
      case "flatten" ->
          overloads.methods(
              List.of("list<dyn>", "list<dyn>, int"), "# -> list<dyn>", Lists::flatten);
      case "distinct" -> overloads.method("list<T> -> list<T>", Lists::distinct);
      case "reverse" ->
          overloads.method("list<T> -> list<T>", call -> call.built(reversed(call.list(0))));
      case "lists.range" -> overloads.function("int -> list<int>", Lists::range);
      case "sort" ->
          overloads.method(
              "list<T> -> list<T>", call -> sort(call.list(0), call.list(0), call.budget()));
      case "@sortByAssociatedKeys" ->
          overloads.function(
              "list<T>, list<K> -> list<T>",
              call -> sort(call.list(0), call.list(1), call.budget()));
      case "isSorted" -> overloads.method("list<T> -> bool", Lists::isSorted);
      case "min" -> overloads.method("list<T> -> T", call -> extreme(call, "min", -1));
      case "max" -> overloads.method("list<T> -> T", call -> extreme(call, "max", 1));
      case "sum" -> {
        overloads.method("list<int> -> int", call -> sum(call, 0L));
        overloads.method("list<uint> -> uint", call -> sum(call, UnsignedLong.ZERO));
        overloads.method("list<double> -> double", call -> sum(call, 0.0));
        overloads.method("list<duration> -> duration", call -> sum(call, Duration.ZERO));
      }
      case "indexOf" ->
          overloads.method(
              "list<T>, T -> int", call -> (long) call.list(0).find(call.get(1), call.budget()));
      case "lastIndexOf" -> overloads.method("list<T>, T -> int", Lists::lastIndexOf);
      case "sets.contains" -> overloads.function(TWO_SETS, call -> containsAll(call, 0, 1));
      case "sets.equivalent" ->
          overloads.function(TWO_SETS, call -> containsAll(call, 0, 1) && containsAll(call, 1, 0));
      case "sets.intersects" ->
          overloads.function(
              TWO_SETS,
              call -> call.list(0).stream().anyMatch(members(call.list(1), call.budget())));
      default -> {}
    }
  }

  private static ListValue slice(Call call) {
    long start = call.integer(1);
    long end = call.integer(2);
    int size = call.list(0).size();
    if (start < 0 || start > end || end > size) {
      String reason =
          start < 0 || end < 0
              ? "negative indexes not supported"
              : start > end
                  ? "start index must be less than or equal to end index"
                  : "list is length " + size;
      throw new CelException("cannot slice(" + start + ", " + end + "), " + reason);
    }
    return call.built(call.list(0).subList((int) start, (int) end));
  }

  private static ListValue flatten(Call call) {
    long depth = call.count() == 2 ? call.integer(1) : 1;
    if (depth < 0) {
      throw new CelException("level must be non-negative");
    }
    List<Object> flat = new ArrayList<>();
    flatten(call.list(0), depth, flat, call.budget());
    return ListValue.copyOf(flat);
  }

  private static void flatten(ListValue list, long depth, List<Object> flat, Budget budget) {
    budget.spend(list.size());
    for (Object element : list) {
      if (depth > 0 && element instanceof ListValue inner) {
        flatten(inner, depth - 1, flat, budget);
      } else {
        budget.grow(8);
        flat.add(element);
      }
    }
  }

  private static ListValue distinct(Call call) {
    List<Object> kept = new ArrayList<>();
    ValueSet seen = new ValueSet(call.budget());
    for (Object element : call.list(0)) {
      if (!seen.contains(element)) {
        seen.add(element);
        kept.add(element);
      }
    }
    return call.built(kept);
  }

  private static ListValue reversed(ListValue list) {
    Object[] elements = list.toArray();
    Collections.reverse(Arrays.asList(elements));
    return ListValue.wrap(elements);
  }

  private static ListValue range(Call call) {
    int size = (int) Math.min(Math.max(call.integer(0), 0), Integer.MAX_VALUE);
    call.budget().spend(size);
    call.budget().grow(8L * size);
    Object[] numbers = new Object[size];
    Arrays.setAll(numbers, i -> (long) i);
    return ListValue.wrap(numbers);
  }

  private static ListValue sort(ListValue elements, ListValue keyList, Budget budget) {
    budget.grow(8L * keyList.size());
    Object[] keys = keyList.toArray();
    for (Object key : keys) {
      if (!EqualityAndOrder.isOrdered(keys[0])) {
        throw new CelException("list elements must be comparable");
      }
      if (key.getClass() != keys[0].getClass()) {
        throw new CelException("list elements must have the same type");
      }
    }
    Integer[] order = new Integer[keys.length];
    Arrays.setAll(order, i -> i);
    Arrays.sort(order, (a, b) -> compare(keys[a], keys[b], budget));
    Object[] sorted = new Object[keys.length];
    Arrays.setAll(sorted, i -> elements.get(order[i]));
    return ListValue.wrap(sorted);
  }

  private static int compare(Object left, Object right, Budget budget) {
    budget.spend(1 + (length(left) + (long) length(right)) / 128);
    return EqualityAndOrder.compare(left, right);
  }

  private static int length(Object value) {
    return value instanceof String text
        ? text.length()
        : value instanceof CelByteString bytes ? bytes.size() : 0;
  }

  private static boolean isSorted(Call call) {
    ListValue list = call.list(0);
    for (int i = 1; i < list.size(); i++) {
      if (compare(list.get(i - 1), list.get(i), call.budget()) > 0) {
        return false;
      }
    }
    return true;
  }

  private static Object extreme(Call call, String name, int direction) {
    ListValue list = call.list(0);
    if (list.isEmpty()) {
      throw new CelException(name + " called on empty list");
    }
    Object best = list.get(0);
    for (Object element : list) {
      best = Integer.signum(compare(element, best, call.budget())) == direction ? element : best;
    }
    return best;
  }

  private static Object sum(Call call, Object zero) {
    Object sum = zero;
    for (Object element : call.list(0)) {
      sum = Arithmetic.add(sum, element, call.budget());
    }
    return sum;
  }

  private static long lastIndexOf(Call call) {
    int fromEnd = reversed(call.list(0)).find(call.get(1), call.budget());
    return fromEnd < 0 ? -1 : call.list(0).size() - 1L - fromEnd;
  }

  private static boolean containsAll(Call call, int set, int subset) {
    return call.list(subset).stream().allMatch(members(call.list(set), call.budget()));
  }

  private static Predicate<Object> members(ListValue list, Budget budget) {
    ValueSet members = new ValueSet(budget);
    list.forEach(members::add);
    return members::contains;
  }
}
