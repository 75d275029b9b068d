package dev.pratique.convert.internal.query;

import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.value.Amounts;
import dev.pratique.convert.internal.value.Texts;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.math.BigDecimal;

/** The operators that compare two values, neither of which is null. */
final class Comparisons {
  private Comparisons() {}

  /** A key that is a quantity is neither equal nor unequal to a wildcard that fits it. */
  static Cel equal(Value key, Value value, boolean wildcardsFitQuantities) {
    if (!isTextOrNumber(key) || !isTextOrNumber(value)) {
      return Operands.sameIfSet(key, value);
    }
    if (Operands.isNumber(value).equals(Cel.TRUE)) {
      return key.type().is(Type.Sort.TEXT) ? Cel.FALSE : key.cel().eq(value.cel());
    }
    Cel left = Texts.of(key);
    Cel right = Texts.of(value);
    if (key.type().is(Type.Sort.INTEGER)) {
      return Amounts.isNumber(right).and(numbers(key, "==", value));
    }
    if (right.isText() && !Wildcard.isPattern(right.textValue()) && !isAmount(right)) {
      return key.cel().eq(right);
    }
    Cel fits = Texts.isText(key).and(Texts.isText(value)).and(Wildcards.matches(left, value));
    if (right.isText() && Wildcard.isPattern(right.textValue())) {
      boolean mayFitQuantity = right.textValue().matches("[-+.0-9*?eEinumkKMGTP]*");
      return wildcardsFitQuantities || !mayFitQuantity
          ? fits
          : fits.and(Amounts.isQuantity(left).not());
    }
    if (key.type().isWord()
        && value.type().isWord()
        && !right.isText()
        && !isAmount(left)
        && !key.cel().text().contains("labels")) {
      return left.eq(right);
    }
    Cel asNumbers =
        Operands.isNumber(key).and(Amounts.isNumber(right)).and(numbers(key, "==", value));
    return Texts.isText(key)
        .choose(measures(key, "==", value, right.isText() ? Cel.FALSE : fits), asNumbers);
  }

  private static boolean isTextOrNumber(Value value) {
    return !value.type().is(Type.Sort.LIST, Type.Sort.MAP, Type.Sort.BOOLEAN);
  }

  private static boolean isAmount(Cel text) {
    return Amounts.isQuantity(text).or(Amounts.isDuration(text)).equals(Cel.TRUE);
  }

  /** Compares a text as a duration, or else as a quantity. */
  private static Cel measures(Value key, String operator, Value value, Cel otherwise) {
    Cel left = Texts.of(key);
    Cel right = Texts.of(value);
    Cel areQuantities = Texts.isText(value).and(isQuantity(key)).and(isQuantity(value));
    Cel asQuantities = areQuantities.choose(Amounts.quantities(left, operator, right), otherwise);
    // Where both are quantities too, as `500m` is, the answer is the same.
    return key.type().is(Type.Sort.QUANTITY)
        ? asQuantities
        : Amounts.isDuration(left)
            .and(Amounts.isDuration(right))
            .choose(Amounts.durations(left, operator, right), asQuantities);
  }

  private static Cel isQuantity(Value value) {
    return value.type().is(Type.Sort.QUANTITY) && value.cel().constant() == null
        ? Cel.TRUE
        : Amounts.isQuantity(Texts.of(value));
  }

  static Cel ordered(Value key, String operator, Value value) {
    if (!isTextOrNumber(key) || !isTextOrNumber(value)) {
      return Cel.FALSE;
    }
    Cel left = Texts.of(key);
    Cel right = Texts.of(value);
    Cel ofNumber =
        isNumeric(value)
            .choose(
                numbers(key, operator, value),
                value.constant() == null && value.type().is(Type.Sort.TEXT, Type.Sort.UNKNOWN)
                    ? Cel.FALSE
                    : Amounts.isDuration(right).and(durations(key, operator, value)));
    if (Operands.isNumber(key).equals(Cel.TRUE)) {
      return ofNumber;
    }
    Cel asVersions =
        Amounts.isVersion(right)
            .and(Amounts.isVersion(left))
            .and(Amounts.versions(left, operator, right));
    Cel otherwise =
        Amounts.isQuantity(right).equals(Cel.TRUE)
                && right.isText()
                && Texts.isText(value).equals(Cel.TRUE)
                && !Amounts.isDuration(right).equals(Cel.TRUE)
            ? Cel.FALSE
            : Amounts.isNumber(left)
                .choose(
                    ofNumber,
                    Operands.isNumber(value)
                        .choose(
                            Amounts.isDuration(left).and(durations(key, operator, value)),
                            asVersions));
    boolean areQuantities = key.type().is(Type.Sort.QUANTITY) && isQuantity(value).equals(Cel.TRUE);
    Cel ofText =
        Operands.isNumber(value).equals(Cel.TRUE)
            ? otherwise
            : measures(key, operator, value, areQuantities ? Cel.FALSE : otherwise);
    return Operands.isNumber(value).equals(Cel.TRUE)
        ? ofText
        : Texts.isText(key)
            .choose(
                ofText,
                key.type().is(Type.Sort.UNKNOWN) ? Operands.isNumber(key).and(ofNumber) : ofNumber);
  }

  private static Cel isNumeric(Value value) {
    return value.type().is(Type.Sort.INTEGER) ? Cel.TRUE : Amounts.isNumber(Texts.of(value));
  }

  private static Cel numbers(Value key, String operator, Value value) {
    Double bound =
        Texts.of(value).isText() ? GoNumbers.parseDouble(Texts.of(value).textValue()) : null;
    if (key.type().is(Type.Sort.INTEGER) && bound != null && Double.isFinite(bound)) {
      return Amounts.integer(key, operator, BigDecimal.valueOf(bound));
    }
    return key.type().is(Type.Sort.INTEGER) && value.type().is(Type.Sort.INTEGER)
        ? key.cel().compare(operator, value.cel())
        : Amounts.real(key.cel()).compare(operator, Amounts.real(value.cel()));
  }

  /** Compares durations, of which a number is one in seconds. */
  static Cel durations(Value key, String operator, Value value) {
    return isTextOrNumber(key) && isTextOrNumber(value)
        ? isSpan(key).and(isSpan(value)).and(Amounts.durations(span(key), operator, span(value)))
        : Cel.FALSE;
  }

  private static Cel isSpan(Value value) {
    return Operands.isNumber(value).or(Amounts.isDuration(Texts.of(value)));
  }

  private static Cel span(Value value) {
    return Logic.select(
        Operands.isNumber(value), Texts.of(value).plus(Cel.of("s")), Texts.of(value));
  }
}
