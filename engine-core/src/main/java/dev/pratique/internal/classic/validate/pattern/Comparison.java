package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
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
final class Comparison implements TextPattern.Term {
  /** Longer signs come before their prefixes. */
  enum Operator {
    AT_LEAST(">="),
    AT_MOST("<="),
    MORE(">"),
    LESS("<"),
    NOT("!"),
    EQUAL("");

    private final String sign;

    Operator(String sign) {
      this.sign = sign;
    }

    boolean holds(int order) {
      return switch (this) {
        case AT_LEAST -> order >= 0;
        case AT_MOST -> order <= 0;
        case MORE -> order > 0;
        case LESS -> order < 0;
        case NOT -> order != 0;
        case EQUAL -> order == 0;
      };
    }
  }

  private final Operator operator;
  private final Wildcard wildcard;
  private final @Nullable Long duration;
  private final @Nullable Quantity quantity;
  private final @Nullable Long wholeQuantity;

  Comparison(Operator operator, String operand) {
    this.operator = operator;
    this.wildcard = Wildcard.of(operand);
    this.duration = GoDuration.parse(operand);
    this.quantity = Quantity.parse(operand);
    this.wholeQuantity = quantity == null ? null : quantity.exactLong();
  }

  static Comparison parse(String text) {
    for (Operator operator : Operator.values()) {
      if (text.length() > 1 && text.startsWith(operator.sign)) {
        return new Comparison(operator, text.substring(operator.sign.length()).strip());
      }
    }
    return new Comparison(Operator.EQUAL, text);
  }

  @Override
  public boolean accepts(JsonNode value, @Nullable Budget budget) {
    if (wholeQuantity != null && Json.isLong(value)) {
      return operator.holds(Long.compare(value.longValue(), wholeQuantity));
    }
    if ((duration != null || quantity != null) && !value.isBoolean()) {
      String amount = amountText(value);
      if (budget != null) {
        budget.spend(amount.length() / 16);
      }
      Long nanos = duration == null ? null : GoDuration.parse(amount);
      if (duration != null && nanos != null) {
        return operator.holds(Long.compare(nanos, duration));
      }
      Quantity found = quantity == null ? null : Quantity.parse(amount);
      if (quantity != null && found != null) {
        return operator.holds(found.compareTo(quantity));
      }
    }
    if ((operator != Operator.EQUAL && operator != Operator.NOT) || Json.isAbsent(value)) {
      return false;
    }
    String text =
        value.isFloatingPointNumber()
            ? GoNumbers.scientific(value.doubleValue(), 'E')
            : value.asText();
    return wildcard.matches(text, budget) == (operator == Operator.EQUAL);
  }

  /** A field that is not there counts as zero. */
  private static String amountText(JsonNode value) {
    if (value.isFloatingPointNumber()) {
      return GoNumbers.fixed(value.doubleValue());
    }
    return Json.isAbsent(value) ? "0" : value.asText();
  }
}
