package dev.pratique.cel.internal.language.value;

import dev.pratique.internal.value.budget.Budget;
import java.util.AbstractList;
import java.util.Collection;
import java.util.RandomAccess;

/** An immutable CEL list. */
public abstract class ListValue extends AbstractList<Object> implements RandomAccess {
  public static final ListValue EMPTY = new ArrayBacked(new Object[0]);

  /** Takes over an array of CEL values, which the caller must not change afterwards. */
  public static ListValue wrap(Object[] elements) {
    return new ArrayBacked(elements);
  }

  /** Copies a collection of CEL values. */
  public static ListValue copyOf(Collection<?> elements) {
    return elements.isEmpty() ? EMPTY : new ArrayBacked(elements.toArray());
  }

  /** Returns the elements of this list followed by those of the other. */
  public final ListValue concat(ListValue other, Budget budget) {
    return concat(new ListValue[] {this, other}, budget);
  }

  /** Returns the elements of one list after another. */
  public static ListValue concat(ListValue[] lists, Budget budget) {
    long size = 0;
    ListValue longest = EMPTY;
    for (ListValue list : lists) {
      size += list.size();
      longest = list.size() > longest.size() ? list : longest;
    }
    if (size == longest.size()) {
      return longest;
    }
    budget.spend(size);
    budget.grow(8 * size);
    Object[] joined = new Object[Math.toIntExact(size)];
    int next = 0;
    for (ListValue list : lists) {
      for (int i = 0; i < list.size(); i++) {
        joined[next++] = list.get(i);
      }
    }
    return new ArrayBacked(joined);
  }

  /** Returns the position of the first element that equals the value in CEL's sense, or -1. */
  public final int find(Object value, Budget budget) {
    int size = size();
    budget.spend(size);
    for (int i = 0; i < size; i++) {
      if (EqualityAndOrder.equal(value, get(i), budget)) {
        return i;
      }
    }
    return -1;
  }

  private static final class ArrayBacked extends ListValue {
    private final Object[] elements;

    ArrayBacked(Object[] elements) {
      this.elements = elements;
    }

    @Override
    public Object get(int index) {
      return elements[index];
    }

    @Override
    public int size() {
      return elements.length;
    }
  }
}
