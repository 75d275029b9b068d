package dev.pratique.cel.internal.language;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Containers;
import dev.pratique.cel.internal.language.value.JsonMap;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A chain of fields such as {@code a.b.?c.d}, walked over the JSON without making a value for each
 * step. From the first optional step on, a missing field gives none and not an error.
 */
final class Select extends PlanNode {
  final PlanNode operand;
  final String[] fields;

  /** The index of the first optional step, or the number of steps if none is. */
  final int firstOptional;

  private Select(PlanNode operand, String[] fields, int firstOptional) {
    this.operand = operand;
    this.fields = fields;
    this.firstOptional = firstOptional;
  }

  static Select of(PlanNode operand, String field, boolean optional) {
    // Jackson interns the names it parses, so that looking one up ends at a comparison of
    // references.
    String name = field.intern();
    if (!(operand instanceof Select chain)) {
      return new Select(operand, new String[] {name}, optional ? 0 : 1);
    }
    int length = chain.fields.length;
    String[] fields = Arrays.copyOf(chain.fields, length + 1);
    fields[length] = name;
    return new Select(
        chain.operand,
        fields,
        chain.firstOptional < length || optional ? chain.firstOptional : length + 1);
  }

  @Override
  Object evaluate(Activation activation) {
    Object start = operand.evaluate(activation);
    Object value = walk(start);
    return value == null || firstOptional < fields.length || start instanceof Optional
        ? Optional.ofNullable(value)
        : value;
  }

  @Override
  @Nullable Object unwrap(Activation activation) {
    Object start = operand.evaluate(activation);
    Object value = walk(start);
    return value instanceof Optional<?> inner
            && firstOptional == fields.length
            && !(start instanceof Optional)
        ? inner.orElse(null)
        : value;
  }

  private @Nullable Object walk(Object start) {
    if (!(start instanceof JsonMap map)) {
      return walkValues(start, 0);
    }
    ObjectNode object = map.node();
    for (int i = 0; ; i++) {
      JsonNode child = object.get(fields[i]);
      if (child == null) {
        return missing(i, firstOptional);
      }
      if (i + 1 == fields.length || !(child instanceof ObjectNode next)) {
        return i + 1 == fields.length ? Values.of(child) : walkValues(Values.of(child), i + 1);
      }
      object = next;
    }
  }

  private @Nullable Object walkValues(Object start, int from) {
    Object value = start instanceof Optional<?> optional ? optional.orElse(null) : start;
    int lenientFrom = start instanceof Optional ? 0 : firstOptional;
    for (int i = from; value != null && i < fields.length; i++) {
      value =
          i >= lenientFrom && value instanceof MapValue map
              ? map.findIfSet(fields[i])
              : Containers.find(value, fields[i]);
      if (value == null) {
        return missing(i, lenientFrom);
      }
    }
    return value;
  }

  private @Nullable Object missing(int step, int lenientFrom) {
    if (step < lenientFrom) {
      throw CelException.noSuchKey(fields[step]);
    }
    return null;
  }

  boolean givesOptional() {
    return firstOptional < fields.length;
  }

  /** {@code a.?b.hasValue()}, which needs neither an optional nor a call. */
  static final class HasValue extends PlanNode.Condition {
    private final Select chain;

    HasValue(Select chain) {
      this.chain = chain;
    }

    @Override
    boolean test(Activation activation) {
      return chain.unwrap(activation) != null;
    }
  }

  /** {@code has(a.b)}, over the chain {@code a.?b}. */
  static final class Has extends PlanNode.Condition {
    final Select chain;

    Has(PlanNode operand, String field) {
      this.chain = Select.of(operand, field, true);
    }

    @Override
    boolean test(Activation activation) {
      return chain.unwrap(activation) != null;
    }
  }
}
