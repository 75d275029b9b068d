package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.quantity.Quantity;
import dev.pratique.internal.value.semver.Semver;
import dev.pratique.internal.value.wildcard.Wildcard;
import org.jspecify.annotations.Nullable;

/**
 * The key or the value of a condition, with the other things that its text may stand for. Each is
 * parsed when an operator first asks for it. A {@link #constant} has them all parsed, and so never
 * changes and may be shared between threads.
 */
final class Operand {
  private static final int LONG_TEXT = 1 << 20;
  private static final long BYTES_PER_CANDIDATE = 80;

  final JsonNode json;
  private boolean amountsParsed;
  private @Nullable Long duration;
  private @Nullable Quantity quantity;
  private boolean versionParsed;
  private @Nullable Double number;
  private @Nullable Semver version;
  private @Nullable MembershipValues candidates;
  private @Nullable Wildcard wildcard;

  Operand(JsonNode json) {
    this.json = json;
  }

  static Operand constant(JsonNode json) {
    Operand operand = new Operand(json);
    operand.parseAmounts();
    operand.parseNumberAndVersion();
    operand.candidates = MembershipValues.of(json).indexed();
    operand.wildcard = json.isTextual() ? Wildcard.of(json.textValue()) : null;
    return operand;
  }

  /** Returns the nanoseconds of a text such as {@code 1h}. */
  @Nullable Long duration() {
    parseAmounts();
    return duration;
  }

  /** Returns the nanoseconds of a duration, or of a number of seconds without its fraction. */
  @Nullable Long durationOrSeconds() {
    // The cast saturates, so a huge number stays huge.
    return json.isNumber()
        ? Long.valueOf((long) ((double) json.longValue() * GoDuration.SECOND))
        : duration();
  }

  @Nullable Quantity quantity() {
    parseAmounts();
    return quantity;
  }

  /** Returns a number, or a text that is one. */
  @Nullable Double number() {
    if (json.isNumber()) {
      return json.doubleValue();
    }
    parseNumberAndVersion();
    return number;
  }

  @Nullable Semver version() {
    parseNumberAndVersion();
    return version;
  }

  /** Returns whether this is a text that, read as a wildcard, fits another. */
  boolean fits(String text, Budget budget) {
    return wildcard != null
        ? wildcard.matches(text, budget)
        : json.isTextual() && Wildcard.matches(json.textValue(), text, budget);
  }

  MembershipValues candidates(Budget budget) {
    if (candidates == null) {
      if (json.isTextual() && json.textValue().length() > LONG_TEXT) {
        // It may be a JSON list of tiny texts.
        budget.grow(BYTES_PER_CANDIDATE * CharMatcher.is(',').countIn(json.textValue()));
      }
      candidates = MembershipValues.of(json);
    }
    return candidates;
  }

  private void parseAmounts() {
    if (!amountsParsed && json.isTextual()) {
      amountsParsed = true;
      duration = GoDuration.parse(json.textValue());
      quantity = Quantity.parse(json.textValue());
    }
  }

  private void parseNumberAndVersion() {
    if (!versionParsed && json.isTextual()) {
      versionParsed = true;
      number = GoNumbers.parseDouble(json.textValue());
      version = number == null ? Semver.parse(json.textValue()) : null;
    }
  }
}
