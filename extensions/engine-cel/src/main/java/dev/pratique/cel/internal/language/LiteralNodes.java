package dev.pratique.cel.internal.language;

import com.google.common.primitives.Booleans;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.ValueText;
import dev.pratique.cel.internal.language.value.Values;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that build a list, a map or an object. An entry marked {@code ?} is left out when none.
 */
final class LiteralNodes {
  private LiteralNodes() {}

  static final class OfList extends PlanNode {
    private final PlanNode[] elements;
    private final boolean[] optional;

    OfList(PlanNode[] elements, boolean[] optional) {
      this.elements = elements;
      this.optional = optional;
    }

    /**
     * Returns the node that gave an element, or this one if optional elements may have moved it.
     */
    PlanNode elementAt(int index) {
      return Booleans.contains(optional, true) ? this : elements[index];
    }

    @Override
    Object evaluate(Activation activation) {
      activation.budget.spend(elements.length);
      activation.budget.grow(16 + 4L * elements.length);
      Object[] values = new Object[elements.length];
      int size = 0;
      for (int i = 0; i < values.length; i++) {
        Object value = elements[i].evaluate(activation);
        value = optional[i] ? content(value, "list element") : value;
        if (value != null) {
          values[size++] = value;
        }
      }
      return ListValue.wrap(size == values.length ? values : Arrays.copyOf(values, size));
    }
  }

  static final class OfMap extends PlanNode {
    private final String typeName;
    private final PlanNode[] keys;
    private final PlanNode[] values;
    private final boolean[] optional;

    OfMap(String typeName, PlanNode[] keys, PlanNode[] values, boolean[] optional) {
      this.typeName = typeName;
      this.keys = keys;
      this.values = values;
      this.optional = optional;
    }

    @Override
    Object evaluate(Activation activation) {
      activation.budget.spend(4L * keys.length);
      activation.budget.grow(64 + 32L * keys.length);
      Map<Object, Object> entries = new LinkedHashMap<>();
      for (int i = 0; i < keys.length; i++) {
        Object key = checkKey(keys[i].evaluate(activation));
        Object value = values[i].evaluate(activation);
        value = optional[i] ? content(value, "entry '" + ValueText.of(key) + "'") : value;
        if (value == null) {
          entries.remove(key);
        } else {
          entries.put(key, value);
        }
      }
      return MapValue.object(typeName, entries);
    }
  }

  private static Object checkKey(Object key) {
    if (!MapValue.canBeKey(key)) {
      throw new CelException("unsupported key type: " + Values.typeName(key));
    }
    return key;
  }

  private static @Nullable Object content(Object value, String place) {
    if (value instanceof Optional<?> optional) {
      return optional.orElse(null);
    }
    throw new CelException(
        "cannot initialize optional " + place + " from non-optional value " + ValueText.of(value));
  }
}
