package dev.pratique.cel.internal.language;

import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.cel.internal.language.value.ValueText;
import dev.pratique.cel.internal.language.value.Values;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A comprehension over the elements of a list or the keys of a map. */
abstract class Loop extends PlanNode {
  final Header header;

  /**
   * What a loop runs over, and where it keeps its variables.
   *
   * @param second the slot of the second variable, or -1
   * @param cost the steps of one round, which grow with the size of the body
   */
  record Header(PlanNode range, int first, int second, int cost) {}

  Loop(Header header) {
    this.header = header;
  }

  abstract Object run(Object range, ListValue items, Activation activation);

  @Override
  final Object evaluate(Activation activation) {
    Object range = header.range.evaluate(activation);
    if (range instanceof ListValue list) {
      return run(range, list, activation);
    }
    if (range instanceof MapValue map) {
      activation.budget.spend(map.size());
      return run(range, map.keys(), activation);
    }
    String type = Values.goTypeName(range);
    throw new CelException(
        header.second < 0
            ? "got '" + type + "', expected iterable type"
            : "unsupported comprehension range type: " + type);
  }

  /** Sets the variables for one round. */
  final void enter(Object range, ListValue items, int index, Activation activation) {
    activation.budget.spend(header.cost);
    Object item = items.get(index);
    Object[] locals = activation.locals;
    if (header.second < 0) {
      locals[header.first] = item;
    } else if (range instanceof MapValue map) {
      locals[header.first] = item;
      locals[header.second] = map.get(item);
    } else {
      locals[header.first] = (long) index;
      locals[header.second] = item;
    }
  }

  /**
   * Returns the error of a loop that failed at an index. cel-go runs on, and an error in a later
   * round's condition takes the place of an earlier one.
   */
  final CelException lastError(
      CelException first,
      @Nullable PlanNode condition,
      Object range,
      ListValue items,
      int index,
      Activation activation) {
    for (int i = items.size() - 1; condition != null && i > index; i--) {
      enter(range, items, i, activation);
      try {
        condition.test(activation);
      } catch (CelException later) {
        return later;
      }
    }
    return first;
  }

  /** {@code all} and {@code exists}, which treat errors as {@code &&} and {@code ||} do. */
  static final class Quantifier extends Loop {
    final PlanNode predicate;
    final boolean decisive;

    Quantifier(Header header, PlanNode predicate, boolean decisive) {
      super(header);
      this.predicate = predicate;
      this.decisive = decisive;
    }

    @Override
    Object run(Object range, ListValue items, Activation activation) {
      CelException error = null;
      for (int i = 0, size = items.size(); i < size; i++) {
        enter(range, items, i, activation);
        try {
          if (predicate.test(activation) == decisive) {
            return decisive;
          }
        } catch (CelException e) {
          error = LogicNodes.absorb(error, e, activation);
        }
      }
      if (error != null) {
        throw error;
      }
      return !decisive;
    }
  }

  static final class ExistsOne extends Loop {
    final PlanNode predicate;

    ExistsOne(Header header, PlanNode predicate) {
      super(header);
      this.predicate = predicate;
    }

    @Override
    Object run(Object range, ListValue items, Activation activation) {
      int count = 0;
      for (int i = 0, size = items.size(); i < size; i++) {
        enter(range, items, i, activation);
        try {
          count += predicate.test(activation) ? 1 : 0;
        } catch (CelException e) {
          throw lastError(e, predicate, range, items, i, activation);
        }
      }
      return count == 1;
    }
  }

  /** {@code map}, {@code filter} and {@code transformList}. */
  static final class ToList extends Loop {
    final @Nullable PlanNode filter;
    final PlanNode element;

    ToList(Header header, @Nullable PlanNode filter, PlanNode element) {
      super(header);
      this.filter = filter;
      this.element = element;
    }

    @Override
    Object run(Object range, ListValue items, Activation activation) {
      Object[] results = new Object[items.size()];
      int size = 0;
      for (int i = 0; i < results.length; i++) {
        enter(range, items, i, activation);
        try {
          if (filter == null || filter.test(activation)) {
            Object result = element.evaluate(activation);
            // A function charges nothing for one quantity or address, but here they pile up.
            activation.budget.grow(result instanceof OpaqueValue ? 256 : 8);
            results[size++] = result;
          }
        } catch (CelException e) {
          throw lastError(e, filter, range, items, i, activation);
        }
      }
      return ListValue.wrap(size == results.length ? results : Arrays.copyOf(results, size));
    }
  }

  /** {@code transformMap}, and {@code transformMapEntry} when there is no key. */
  static final class ToMap extends Loop {
    final @Nullable PlanNode filter;
    private final @Nullable PlanNode key;
    private final PlanNode value;

    ToMap(Header header, @Nullable PlanNode filter, @Nullable PlanNode key, PlanNode value) {
      super(header);
      this.filter = filter;
      this.key = key;
      this.value = value;
    }

    @Override
    Object run(Object range, ListValue items, Activation activation) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      for (int i = 0, size = items.size(); i < size; i++) {
        enter(range, items, i, activation);
        try {
          if (filter == null || filter.test(activation)) {
            add(entries, activation);
          }
        } catch (CelException e) {
          throw lastError(e, filter, range, items, i, activation);
        }
      }
      return MapValue.wrap(entries);
    }

    private void add(Map<Object, Object> entries, Activation activation) {
      Object result = value.evaluate(activation);
      if (key != null) {
        insert(entries, key.evaluate(activation), result, activation);
      } else if (result instanceof MapValue map) {
        for (Object name : map.keys()) {
          insert(entries, name, map.get(name), activation);
        }
      } else {
        throw CelException.noSuchOverload();
      }
    }

    private static void insert(
        Map<Object, Object> entries, Object key, Object value, Activation activation) {
      activation.budget.spend(4);
      activation.budget.grow(32);
      if (entries.put(key, value) != null) {
        throw new CelException("insert failed: key " + ValueText.of(key) + " already exists");
      }
    }
  }
}
