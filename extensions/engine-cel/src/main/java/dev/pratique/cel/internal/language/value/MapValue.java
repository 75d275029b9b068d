package dev.pratique.cel.internal.language.value;

import com.google.common.primitives.UnsignedLong;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An immutable CEL map, or an object such as {@code JSONPatch{...}}. Keys keep their order. */
public abstract class MapValue {
  /** Takes over a map of CEL values, which the caller must not change afterwards. */
  public static MapValue wrap(Map<?, ?> entries) {
    return new MapBacked("map", entries);
  }

  /** Like {@link #wrap}, for an object of a named type. */
  public static MapValue object(String typeName, Map<?, ?> fields) {
    return new MapBacked(typeName, fields);
  }

  /** Returns false for lists, maps and optionals, which could take unbounded time to hash. */
  public static boolean canBeKey(Object value) {
    return !(value instanceof ListValue || value instanceof MapValue || value instanceof Optional);
  }

  /** Returns the value of a key, or null when there is none. */
  public abstract @Nullable Object find(Object key);

  /** Like {@link #find}, but null for a field that only has its default, as {@code has} sees it. */
  public @Nullable Object findIfSet(String field) {
    return find(field);
  }

  public abstract int size();

  public abstract ListValue keys();

  /** Returns {@code map}, or the name of the object's type. */
  public String typeName() {
    return "map";
  }

  /** Returns the value of a key, or fails with {@code no such key}. */
  public final Object get(Object key) {
    Object value = find(key);
    if (value == null) {
      throw CelException.noSuchKey(key);
    }
    return value;
  }

  private static final class MapBacked extends MapValue {
    private final String typeName;
    private final Map<?, ?> entries;

    MapBacked(String typeName, Map<?, ?> entries) {
      this.typeName = typeName;
      this.entries = entries;
    }

    @Override
    public @Nullable Object find(Object key) {
      Object value = canBeKey(key) ? entries.get(key) : null;
      return value == null && key instanceof Number number ? findNumber(number) : value;
    }

    // 1, 1u and 1.0 are the same key.
    private @Nullable Object findNumber(Number key) {
      Long signed = key.longValue();
      UnsignedLong unsigned = UnsignedLong.fromLongBits(signed);
      Object value = EqualityAndOrder.equalNumbers(key, signed) ? entries.get(signed) : null;
      return value == null && EqualityAndOrder.equalNumbers(key, unsigned)
          ? entries.get(unsigned)
          : value;
    }

    @Override
    public int size() {
      return entries.size();
    }

    @Override
    public ListValue keys() {
      return ListValue.copyOf(entries.keySet());
    }

    @Override
    public String typeName() {
      return typeName;
    }
  }
}
