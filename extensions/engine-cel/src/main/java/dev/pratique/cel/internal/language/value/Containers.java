package dev.pratique.cel.internal.language.value;

import dev.cel.common.values.CelByteString;
import dev.pratique.internal.value.budget.Budget;
import org.jspecify.annotations.Nullable;

/** Reads fields, keys and elements. */
public final class Containers {
  private Containers() {}

  /** Returns {@code container[key]}, or fails. */
  public static Object get(Object container, Object key) {
    Object value = find(container, key);
    if (value != null) {
      return value;
    }
    throw container instanceof ListValue
        ? new CelException("index out of bounds: " + ValueText.of(key))
        : CelException.noSuchKey(key);
  }

  /** Returns {@code container[key]}, or null when there is no such key, element or container. */
  public static @Nullable Object find(Object container, Object key) {
    if (container instanceof MapValue map) {
      return map.find(key);
    }
    if (container instanceof ListValue list) {
      long index = index(key);
      return index >= 0 && index < list.size() ? list.get((int) index) : null;
    }
    return null;
  }

  private static long index(Object key) {
    if (key instanceof Long index) {
      return index;
    }
    if (!(key instanceof Number number)) {
      throw new CelException("unsupported index type '" + Values.typeName(key) + "' in list");
    }
    if (!EqualityAndOrder.equalNumbers(number, number.longValue())) {
      throw new CelException("unsupported index value " + ValueText.of(key) + " in list");
    }
    return number.longValue();
  }

  /** Returns {@code value in container}. */
  public static boolean contains(Object container, Object value, Budget budget) {
    if (container instanceof ListValue list) {
      return list.find(value, budget) >= 0;
    }
    if (container instanceof MapValue map) {
      EqualityAndOrder.chargeLookup(value, budget);
      return map.find(value) != null;
    }
    throw CelException.noSuchOverload();
  }

  /** Returns {@code size(value)}; the size of a string counts code points. */
  public static long size(Object value, Budget budget) {
    if (value instanceof ListValue list) {
      return list.size();
    } else if (value instanceof String text) {
      budget.spend(text.length() / 256);
      return text.codePointCount(0, text.length());
    } else if (value instanceof MapValue map) {
      return map.size();
    } else if (value instanceof CelByteString bytes) {
      return bytes.size();
    }
    throw Arithmetic.mismatch("size", value, false);
  }
}
