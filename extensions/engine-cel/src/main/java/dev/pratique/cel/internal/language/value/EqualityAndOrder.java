package dev.pratique.cel.internal.language.value;

import dev.cel.common.values.CelByteString;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoText;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Optional;

/** CEL's equality and order. Numbers compare by value, whatever their types. */
public final class EqualityAndOrder {
  // Comparing this many characters costs about as much as visiting one value.
  private static final int CHARACTERS_PER_STEP = 256;

  private EqualityAndOrder() {}

  public static boolean equal(Object left, Object right, Budget budget) {
    if (left instanceof String text) {
      if (text.length() >= CHARACTERS_PER_STEP) {
        budget.spend(text.length() / CHARACTERS_PER_STEP);
      }
      return text.equals(right);
    }
    if (left instanceof Boolean bool) {
      return bool.equals(right);
    }
    if (left instanceof Number a) {
      return right instanceof Number b && equalNumbers(a, b);
    }
    return equalComposites(left, right, budget);
  }

  static boolean equalNumbers(Number left, Number right) {
    return !isNaN(left) && !isNaN(right) && compareNumbers(left, right) == 0;
  }

  private static boolean equalComposites(Object left, Object right, Budget budget) {
    if (left instanceof ListValue a) {
      return right instanceof ListValue b && equalLists(a, b, budget);
    }
    if (left instanceof MapValue a) {
      return right instanceof MapValue b && equalMaps(a, b, budget);
    }
    if (left instanceof Optional<?> a && right instanceof Optional<?> b) {
      return a.isPresent() ? b.isPresent() && equal(a.get(), b.get(), budget) : b.isEmpty();
    }
    if (left instanceof OffsetDateTime a) {
      return right instanceof OffsetDateTime b && a.isEqual(b);
    }
    if (left instanceof CelByteString bytes) {
      budget.spend(bytes.size() / CHARACTERS_PER_STEP);
    } else if (left instanceof OpaqueValue opaque) {
      budget.spend(opaque.length() / CHARACTERS_PER_STEP);
    }
    return left.equals(right);
  }

  private static boolean equalLists(ListValue left, ListValue right, Budget budget) {
    if (left.size() != right.size()) {
      return false;
    }
    budget.spend(left.size());
    for (int i = 0; i < left.size(); i++) {
      if (!equal(left.get(i), right.get(i), budget)) {
        return false;
      }
    }
    return true;
  }

  private static boolean equalMaps(MapValue left, MapValue right, Budget budget) {
    if (left.size() != right.size() || !left.typeName().equals(right.typeName())) {
      return false;
    }
    budget.spend(left.size());
    for (Object key : left.keys()) {
      chargeLookup(key, budget);
      Object other = right.find(key);
      if (other == null || !equal(left.get(key), other, budget)) {
        return false;
      }
    }
    return true;
  }

  /** Charges for finding a value in a hash table, which ends in comparing it. */
  public static void chargeLookup(Object key, Budget budget) {
    if (key instanceof String text && text.length() >= CHARACTERS_PER_STEP) {
      budget.spend(text.length() / CHARACTERS_PER_STEP);
    }
  }

  /** Returns whether values of this type have an order. */
  public static boolean isOrdered(Object value) {
    return value instanceof Number
        || value instanceof String
        || value instanceof Boolean
        || value instanceof OffsetDateTime
        || value instanceof Duration
        || value instanceof CelByteString;
  }

  /** Returns a negative number, zero or a positive number, or fails if the two have no order. */
  public static int compare(Object left, Object right) {
    if (left instanceof Number a && right instanceof Number b) {
      if (isNaN(a) || isNaN(b)) {
        throw new CelException("NaN values cannot be ordered");
      }
      return compareNumbers(a, b);
    } else if (left instanceof String a && right instanceof String b) {
      return GoText.compare(a, b);
    } else if (left instanceof Boolean a && right instanceof Boolean b) {
      return a.compareTo(b);
    } else if (left instanceof OffsetDateTime a && right instanceof OffsetDateTime b) {
      return a.toInstant().compareTo(b.toInstant());
    } else if (left instanceof Duration a && right instanceof Duration b) {
      return a.compareTo(b);
    } else if (left instanceof CelByteString a && right instanceof CelByteString b) {
      return Arrays.compareUnsigned(a.toByteArray(), b.toByteArray());
    }
    throw CelException.noSuchOverload();
  }

  private static boolean isNaN(Number number) {
    return number instanceof Double value && value.isNaN();
  }

  private static int compareNumbers(Number left, Number right) {
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    }
    if (left instanceof Double || right instanceof Double) {
      // Adding zero turns -0.0 into 0.0.
      return Double.compare(left.doubleValue() + 0.0, right.doubleValue() + 0.0);
    }
    if (left instanceof Long a && a < 0) {
      return -1;
    }
    if (right instanceof Long b && b < 0) {
      return 1;
    }
    return Long.compareUnsigned(left.longValue(), right.longValue());
  }
}
