package dev.pratique.internal.classic.jmespath;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.quantity.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** A number, a quantity or a duration. A text that is both, such as {@code 5m}, is a quantity. */
sealed interface ArithmeticOperand {
  /** Returns the value; for a duration, in seconds. */
  double approximate();

  static @Nullable ArithmeticOperand of(JsonNode value) {
    if (value.isNumber()) {
      return Double.isFinite(value.doubleValue()) ? new Scalar(value.doubleValue()) : null;
    }
    if (!value.isTextual()) {
      return null;
    }
    Quantity quantity = Quantity.parse(value.textValue());
    if (quantity != null) {
      return new Amount(quantity, value.textValue());
    }
    Long nanos = GoDuration.parse(value.textValue());
    return nanos == null ? null : new Span(nanos);
  }

  record Scalar(double value) implements ArithmeticOperand {
    @Override
    public double approximate() {
      return value;
    }

    Amount asAmount() {
      String text = GoNumbers.general(value);
      return new Amount(requireNonNull(Quantity.parse(text)), text);
    }
  }

  record Span(long nanos) implements ArithmeticOperand {
    @Override
    public double approximate() {
      return GoDuration.seconds(nanos);
    }
  }

  record Amount(Quantity quantity, String text) implements ArithmeticOperand {
    private static final int NANO = 9;
    private static final int DIGITS_IN_A_LONG = 18;

    /** Multiplies the digits by a power of ten as Kubernetes does, to get the same rounding. */
    @Override
    public double approximate() {
      BigDecimal decimal = decimal();
      double power = Math.pow(10, Math.abs(decimal.scale()));
      return decimal.unscaledValue().doubleValue() * (decimal.scale() > 0 ? 1 / power : power);
    }

    /** Returns the amount with as many decimals as Kubernetes keeps for this spelling. */
    BigDecimal decimal() {
      BigDecimal amount = quantity.amount();
      int end = CharMatcher.anyOf("+-.0123456789").negate().indexIn(text);
      String number = end < 0 ? text : text.substring(0, end);
      if (amount.signum() == 0) {
        return BigDecimal.ZERO;
      }
      BigDecimal written = new BigDecimal(number);
      int scale;
      if (quantity.format() == Quantity.Format.BINARY_SI || text.endsWith("i")) {
        int suffixDigits = 3 * ("KMGTPE".indexOf(text.charAt(end)) + 1);
        scale = written.scale() == 0 && written.precision() + suffixDigits <= 14 ? 0 : NANO;
      } else {
        scale =
            written.precision() > DIGITS_IN_A_LONG
                ? NANO
                : Math.min(NANO, amount.scale() - amount.precision() + written.precision());
      }
      return amount.setScale(scale, RoundingMode.UP);
    }
  }
}
