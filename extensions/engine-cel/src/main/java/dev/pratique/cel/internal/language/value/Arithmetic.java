package dev.pratique.cel.internal.language.value;

import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.CelByteString;
import dev.pratique.internal.value.budget.Budget;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** CEL's arithmetic, which never wraps around and never mixes types of number. */
public final class Arithmetic {
  private static final long FIRST_SECOND = -62_135_596_800L;
  private static final long LAST_SECOND = 253_402_300_799L;

  private Arithmetic() {}

  public static Object add(Object left, Object right, Budget budget) {
    if (left instanceof ListValue a && right instanceof ListValue b) {
      return a.concat(b, budget);
    } else if (left instanceof String a && right instanceof String b) {
      budget.grow((long) a.length() + b.length());
      return a.concat(b);
    } else if (left instanceof Long a && right instanceof Long b) {
      return add(a, b);
    } else if (left instanceof Double a && right instanceof Double b) {
      return a + b;
    } else if (left instanceof UnsignedLong a && right instanceof UnsignedLong b) {
      return unsigned(a.bigIntegerValue().add(b.bigIntegerValue()));
    } else if (left instanceof CelByteString a && right instanceof CelByteString b) {
      budget.grow((long) a.size() + b.size());
      return a.concat(b);
    } else if (left instanceof Duration a && right instanceof Duration b) {
      return duration(a.plus(b));
    } else if (left instanceof OffsetDateTime a && right instanceof Duration b) {
      return timestamp(a.plus(b));
    } else if (left instanceof Duration a && right instanceof OffsetDateTime b) {
      return timestamp(b.plus(a));
    }
    throw mismatch(
        "_+_",
        left,
        left instanceof Number || left instanceof ListValue || left instanceof CelByteString);
  }

  private static long add(long left, long right) {
    long sum = left + right;
    if (((left ^ sum) & (right ^ sum)) < 0) {
      throw overflow();
    }
    return sum;
  }

  public static Object subtract(Object left, Object right) {
    if (left instanceof Long a && right instanceof Long b) {
      long difference = a - b;
      if (((a ^ b) & (a ^ difference)) < 0) {
        throw overflow();
      }
      return difference;
    } else if (left instanceof Double a && right instanceof Double b) {
      return a - b;
    } else if (left instanceof UnsignedLong a && right instanceof UnsignedLong b) {
      return unsigned(a.bigIntegerValue().subtract(b.bigIntegerValue()));
    } else if (left instanceof Duration a && right instanceof Duration b) {
      return duration(a.minus(b));
    } else if (left instanceof OffsetDateTime a && right instanceof Duration b) {
      return timestamp(a.minus(b));
    } else if (left instanceof OffsetDateTime a && right instanceof OffsetDateTime b) {
      return duration(Duration.between(b, a));
    }
    throw mismatch("_-_", left, left instanceof Number);
  }

  public static Object multiply(Object left, Object right) {
    if (left instanceof Long a && right instanceof Long b) {
      long product = a * b;
      if (Math.multiplyHigh(a, b) != product >> 63) {
        throw overflow();
      }
      return product;
    } else if (left instanceof Double a && right instanceof Double b) {
      return a * b;
    } else if (left instanceof UnsignedLong a && right instanceof UnsignedLong b) {
      return unsigned(a.bigIntegerValue().multiply(b.bigIntegerValue()));
    }
    throw mismatch("_*_", left, left instanceof Number);
  }

  public static Object divide(Object left, Object right) {
    if (left instanceof Long a && right instanceof Long b) {
      checkDivisor(b, "division");
      checkQuotient(a, b);
      return a / b;
    } else if (left instanceof Double a && right instanceof Double b) {
      return a / b;
    } else if (left instanceof UnsignedLong a && right instanceof UnsignedLong b) {
      checkDivisor(b.longValue(), "division");
      return a.dividedBy(b);
    }
    throw mismatch("_/_", left, left instanceof Number);
  }

  public static Object remainder(Object left, Object right) {
    if (left instanceof Long a && right instanceof Long b) {
      checkDivisor(b, "modulus");
      checkQuotient(a, b);
      return a % b;
    } else if (left instanceof UnsignedLong a && right instanceof UnsignedLong b) {
      checkDivisor(b.longValue(), "modulus");
      return a.mod(b);
    }
    throw mismatch("_%_", left, left instanceof Long || left instanceof UnsignedLong);
  }

  public static Object negate(Object operand) {
    if (operand instanceof Long number) {
      return subtract(0L, number);
    } else if (operand instanceof Double number) {
      return -number;
    } else if (operand instanceof Duration duration) {
      return duration(duration.negated());
    }
    throw mismatch("-_", operand, operand instanceof Boolean);
  }

  /** Returns the timestamp if it lies in the years 1 to 9999. */
  public static OffsetDateTime timestamp(OffsetDateTime time) {
    checkEpochSecond(time.toEpochSecond());
    return time;
  }

  /** Returns the timestamp of a Unix time in the years 1 to 9999. */
  public static OffsetDateTime timestamp(long epochSecond) {
    checkEpochSecond(epochSecond);
    return Instant.ofEpochSecond(epochSecond).atOffset(ZoneOffset.UTC);
  }

  private static void checkEpochSecond(long second) {
    if (second < FIRST_SECOND || second > LAST_SECOND) {
      throw new CelException("timestamp overflow");
    }
  }

  // Go counts a duration's nanoseconds in 64 bits.
  private static Duration duration(Duration duration) {
    if (duration.compareTo(Duration.ofNanos(Long.MAX_VALUE)) > 0
        || duration.compareTo(Duration.ofNanos(Long.MIN_VALUE)) < 0) {
      throw overflow();
    }
    return duration;
  }

  private static UnsignedLong unsigned(BigInteger number) {
    if (number.signum() < 0 || number.bitLength() > Long.SIZE) {
      throw new CelException("unsigned integer overflow");
    }
    return UnsignedLong.valueOf(number);
  }

  private static void checkDivisor(long divisor, String operation) {
    if (divisor == 0) {
      throw new CelException(operation + " by zero");
    }
  }

  private static void checkQuotient(long dividend, long divisor) {
    if (dividend == Long.MIN_VALUE && divisor == -1) {
      throw overflow();
    }
  }

  public static CelException overflow() {
    return new CelException("integer overflow");
  }

  /**
   * Returns the error for operands of the wrong types. cel-go names the operator only when the left
   * operand neither supports it nor has methods of its own.
   */
  public static CelException mismatch(String operator, Object left, boolean supported) {
    return supported
            || left instanceof String
            || left instanceof OffsetDateTime
            || left instanceof Duration
        ? CelException.noSuchOverload()
        : CelException.noSuchOverload(operator);
  }
}
