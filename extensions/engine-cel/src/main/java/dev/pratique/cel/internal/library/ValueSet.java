package dev.pratique.cel.internal.library;

import dev.pratique.cel.internal.language.value.EqualityAndOrder;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.internal.value.budget.Budget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A set of CEL values under CEL's equality, for which 1 and 1.0 are the same. Not thread-safe. */
final class ValueSet {
  private final Map<Integer, List<Object>> byHash = new HashMap<>();
  private final Budget budget;

  ValueSet(Budget budget) {
    this.budget = budget;
  }

  void add(Object value) {
    byHash.computeIfAbsent(hash(value), unused -> new ArrayList<>(1)).add(value);
  }

  boolean contains(Object value) {
    for (Object member : byHash.getOrDefault(hash(value), List.of())) {
      budget.spend(1);
      if (EqualityAndOrder.equal(value, member, budget)) {
        return true;
      }
    }
    return false;
  }

  private int hash(Object value) {
    budget.spend(1);
    if (value instanceof Number number) {
      // Adding zero turns -0.0 into 0.0.
      return Double.hashCode(number.doubleValue() + 0.0);
    }
    int hash = 0;
    if (value instanceof ListValue list) {
      for (Object element : list) {
        hash = 31 * hash + hash(element);
      }
    } else if (value instanceof MapValue map) {
      for (Object key : map.keys()) {
        hash += hash(key) * (hash(map.get(key)) | 1);
      }
    } else if (value instanceof String) {
      EqualityAndOrder.chargeLookup(value, budget);
      hash = value.hashCode();
    }
    return hash;
  }
}
