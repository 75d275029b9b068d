package dev.pratique.cel.internal.language;

import dev.pratique.cel.internal.language.value.Arithmetic;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;

/**
 * {@code a + b + c}, from left to right. Strings and lists are copied once, however many there are.
 */
final class Sum extends PlanNode {
  final PlanNode[] operands;

  Sum(PlanNode[] operands) {
    this.operands = operands;
  }

  @Override
  Object evaluate(Activation activation) {
    Object sum = operands[0].evaluate(activation);
    if (sum instanceof String text) {
      return joinStrings(
          collect(text, new String[operands.length], String.class, activation), activation);
    }
    if (sum instanceof ListValue list) {
      return ListValue.concat(
          collect(list, new ListValue[operands.length], ListValue.class, activation),
          activation.budget);
    }
    for (int i = 1; i < operands.length; i++) {
      sum = Arithmetic.add(sum, operands[i].evaluate(activation), activation.budget);
    }
    return sum;
  }

  private <T> T[] collect(T first, T[] values, Class<T> type, Activation activation) {
    values[0] = first;
    for (int i = 1; i < values.length; i++) {
      Object value = operands[i].evaluate(activation);
      if (!type.isInstance(value)) {
        throw CelException.noSuchOverload();
      }
      values[i] = type.cast(value);
    }
    return values;
  }

  private String joinStrings(String[] values, Activation activation) {
    long length = 0;
    for (String value : values) {
      length += value.length();
    }
    activation.budget.grow(length);
    String text = String.join("", values);
    if (isForeign) {
      activation.origins().noteJoined(text, values, operands);
    }
    return text;
  }
}
