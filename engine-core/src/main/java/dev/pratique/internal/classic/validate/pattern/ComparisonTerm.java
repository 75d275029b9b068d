package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.TextPatternSyntax.Sign;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.quantity.Quantity;
import dev.pratique.internal.value.wildcard.Wildcard;
import org.jspecify.annotations.Nullable;

/**
 * An operator and its operand. The two sides are compared as durations if both are durations, or
 * else as quantities, or else as a wildcard and a text.
 */
final class ComparisonTerm implements TextPattern.Term {
  private final Sign sign;
  private final Wildcard wildcard;
  private final @Nullable Long duration;
  private final @Nullable Quantity quantity;
  private final @Nullable Long wholeQuantity;

  ComparisonTerm(Sign sign, String operand) {
    this.sign = sign;
    this.wildcard = Wildcard.of(operand);
    this.duration = GoDuration.parse(operand);
    this.quantity = Quantity.parse(operand);
    this.wholeQuantity = quantity == null ? null : quantity.exactLong();
  }

  @Override
  public boolean accepts(JsonNode value, @Nullable Budget budget) {
    if (wholeQuantity != null && Json.isLong(value)) {
      return sign.holds(Long.compare(value.longValue(), wholeQuantity));
    }
    if ((duration != null || quantity != null) && !value.isBoolean()) {
      String amount = amountText(value);
      if (budget != null) {
        budget.spend(amount.length() / 16);
      }
      Long nanos = duration == null ? null : GoDuration.parse(amount);
      if (duration != null && nanos != null) {
        return sign.holds(Long.compare(nanos, duration));
      }
      Quantity found = quantity == null ? null : Quantity.parse(amount);
      if (quantity != null && found != null) {
        return sign.holds(found.compareTo(quantity));
      }
    }
    if ((sign != Sign.EQUAL && sign != Sign.NOT) || Json.isAbsent(value)) {
      return false;
    }
    String text =
        value.isFloatingPointNumber()
            ? GoNumbers.scientific(value.doubleValue(), 'E')
            : value.asText();
    return wildcard.matches(text, budget) == (sign == Sign.EQUAL);
  }

  @Override
  public boolean isNoFurtherOff(JsonNode value, JsonNode earlier, Budget budget) {
    if (sign == Sign.EQUAL
        || sign == Sign.NOT
        || value.isContainerNode()
        || earlier.isContainerNode()
        || accepts(value, budget)) {
      return false;
    }
    Sign towardsBound = sign.holds(-1) ? Sign.AT_MOST : Sign.AT_LEAST;
    return new ComparisonTerm(towardsBound, amountText(earlier)).accepts(value, budget);
  }

  /** A field that is not there counts as zero. */
  private static String amountText(JsonNode value) {
    if (value.isFloatingPointNumber()) {
      return GoNumbers.fixed(value.doubleValue());
    }
    return Json.isAbsent(value) ? "0" : value.asText();
  }
}
