package dev.pratique.internal.value.quantity;

import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoNumbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes quantity, such as {@code 500m}, {@code 2Gi} or {@code 1e3}. Two are equal if their
 * amounts are, however they were written. Immutable.
 */
public final class Quantity implements Comparable<Quantity> {
  /** The family of suffixes that a quantity was written with, and is printed with. */
  public enum Format {
    DECIMAL_SI,
    BINARY_SI,
    DECIMAL_EXPONENT
  }

  private static final List<String> DECIMAL_SUFFIXES =
      List.of("n", "u", "m", "", "k", "M", "G", "T", "P", "E");
  private static final List<String> BINARY_SUFFIXES =
      List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");
  private static final int NANO = 9;
  private static final BigDecimal LARGEST_BINARY = BigDecimal.valueOf(Long.MAX_VALUE);
  private static final BigDecimal KIBI = BigDecimal.valueOf(1024);

  // These keep a short text such as 1e999999999 from costing gigabytes.
  private static final int MOST_DIGITS = 1000;
  private static final long LARGEST_EXPONENT = 1_000_000_000;

  private final BigDecimal amount;
  private final Format format;

  private Quantity(BigDecimal amount, Format format) {
    this.amount = amount;
    this.format = format;
  }

  public static Quantity of(long amount) {
    return new Quantity(BigDecimal.valueOf(amount), Format.DECIMAL_SI);
  }

  /** Returns an amount, rounded away from zero to whole nano-units. */
  public static Quantity of(BigDecimal amount, Format format) {
    return new Quantity(inNanos(amount), format);
  }

  /** Returns the quantity, or null if the text is not one. */
  public static @Nullable Quantity parse(String text) {
    if (text.isEmpty()) {
      return null;
    }
    int start = text.charAt(0) == '-' || text.charAt(0) == '+' ? 1 : 0;
    int point = GoNumbers.endOfDigits(text, start);
    boolean hasPoint = point < text.length() && text.charAt(point) == '.';
    int end = hasPoint ? GoNumbers.endOfDigits(text, point + 1) : point;
    if (text.length() - end > 21) {
      return null;
    }
    String suffix = text.substring(end);
    int decimal = DECIMAL_SUFFIXES.indexOf(suffix);
    int binary = decimal < 0 ? BINARY_SUFFIXES.indexOf(suffix) : 0;
    long exponent = decimal < 0 ? 0 : 3L * decimal - NANO;
    if (binary < 0) {
      boolean isExponent = suffix.charAt(0) == 'e' || suffix.charAt(0) == 'E';
      Long written = isExponent ? GoNumbers.parseLong(suffix.substring(1)) : null;
      if (written == null) {
        return null;
      }
      exponent = Math.max(-LARGEST_EXPONENT, Math.min(LARGEST_EXPONENT, written));
    }
    String fraction = hasPoint ? text.substring(point + 1, end) : "";
    String digits = text.substring(start, point).concat(fraction);
    // Kubernetes reads a bare suffix as zero, but for the largest and the smallest.
    if (digits.isEmpty() && (binary > 4 || exponent < -NANO)) {
      return null;
    }
    BigDecimal size = decimal(digits, (int) (fraction.length() - exponent));
    Format format = binary < 0 ? Format.DECIMAL_EXPONENT : Format.DECIMAL_SI;
    if (binary > 0) {
      size = size.multiply(BigDecimal.valueOf(1L << (10 * binary))).min(LARGEST_BINARY);
      boolean isFraction = size.signum() > 0 && size.compareTo(BigDecimal.ONE) < 0;
      format = isFraction ? Format.DECIMAL_SI : Format.BINARY_SI;
    }
    return of(text.charAt(0) == '-' ? size.negate() : size, format);
  }

  /** Returns Kubernetes' words for a text that {@link #parse} refuses. */
  public static String whyInvalid(String text) {
    int at = GoNumbers.endOfDigits(text, text.startsWith("-") || text.startsWith("+") ? 1 : 0);
    at = text.startsWith(".", at) ? GoNumbers.endOfDigits(text, at + 1) : at;
    while (at < text.length() && "eEinumkKMGTP".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    at += text.startsWith("-", at) || text.startsWith("+", at) ? 1 : 0;
    return !text.isEmpty() && GoNumbers.endOfDigits(text, at) == text.length()
        ? "unable to parse quantity's suffix"
        : "quantities must match the regular expression"
            + " '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
  }

  private static BigDecimal decimal(String digits, int scale) {
    int first = 0;
    while (first < digits.length() && digits.charAt(first) == '0') {
      first++;
    }
    if (first == digits.length()) {
      return BigDecimal.ZERO;
    }
    if (digits.length() - first <= 18) {
      return BigDecimal.valueOf(Long.parseLong(digits, first, digits.length(), 10), scale);
    }
    int end = Math.min(digits.length(), first + MOST_DIGITS);
    BigInteger kept = new BigInteger(digits.substring(first, end));
    boolean roundsUp = digits.chars().skip(end).anyMatch(digit -> digit != '0');
    return new BigDecimal(
        roundsUp ? kept.add(BigInteger.ONE) : kept, scale - (digits.length() - end));
  }

  private static BigDecimal inNanos(BigDecimal amount) {
    if (amount.scale() <= NANO) {
      return amount;
    }
    return amount.scale() - amount.precision() >= NANO
        ? BigDecimal.valueOf(amount.signum(), NANO)
        : amount.setScale(NANO, RoundingMode.UP);
  }

  /**
   * Returns the amount for arithmetic; throws {@link EvaluationException} if it has more digits
   * than is safe to compute with.
   */
  public BigDecimal amount() {
    if ((long) amount.precision() - amount.scale() > MOST_DIGITS) {
      throw new EvaluationException("a quantity has more than " + MOST_DIGITS + " digits");
    }
    return amount;
  }

  public Format format() {
    return format;
  }

  public int signum() {
    return amount.signum();
  }

  public double doubleValue() {
    return amount.doubleValue();
  }

  /** Returns the amount if it is whole and fits, or else null. */
  public @Nullable Long exactLong() {
    return amount.abs().compareTo(LARGEST_BINARY) <= 0 && isWhole() ? amount.longValue() : null;
  }

  /** Returns the sum, in this quantity's format unless this is zero. */
  public Quantity add(Quantity other) {
    return new Quantity(amount().add(other.amount()), signum() == 0 ? other.format : format);
  }

  public Quantity subtract(Quantity other) {
    return add(new Quantity(other.amount.negate(), other.format));
  }

  private boolean isWhole() {
    return amount.scale() <= 0 || amount.stripTrailingZeros().scale() <= 0;
  }

  @Override
  public int compareTo(Quantity other) {
    return amount.compareTo(other.amount);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Quantity quantity && compareTo(quantity) == 0;
  }

  @Override
  public int hashCode() {
    return amount.stripTrailingZeros().hashCode();
  }

  /** Returns the canonical text: no fraction, and the largest suffix that loses nothing. */
  @Override
  public String toString() {
    if (signum() == 0) {
      return "0";
    }
    if (format == Format.BINARY_SI && amount.abs().compareTo(KIBI) >= 0 && isWhole()) {
      BigInteger whole = amount().toBigInteger();
      int suffix = Math.min(whole.getLowestSetBit() / 10, BINARY_SUFFIXES.size() - 1);
      return whole.shiftRight(10 * suffix) + BINARY_SUFFIXES.get(suffix);
    }
    BigDecimal shortest = amount.stripTrailingZeros();
    int thousands = Math.floorDiv(-shortest.scale(), 3);
    String digits = shortest.unscaledValue() + "0".repeat(Math.floorMod(-shortest.scale(), 3));
    int suffix = thousands + NANO / 3;
    if (format != Format.DECIMAL_EXPONENT && suffix < DECIMAL_SUFFIXES.size()) {
      return digits + DECIMAL_SUFFIXES.get(suffix);
    }
    return thousands == 0 ? digits : digits + "e" + 3 * thousands;
  }
}
