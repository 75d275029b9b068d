package dev.pratique.cel.internal.language;

import com.google.re2j.Pattern;
import dev.cel.common.values.CelByteString;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Overload;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.Values;
import java.util.List;
import java.util.StringJoiner;

/** A call of a library's function, which goes to the first overload that accepts the arguments. */
final class Invoke extends PlanNode {
  private static final int CHARACTERS_PER_STEP = 16;

  private final String name;
  private final Overload[] overloads;
  private final PlanNode[] arguments;

  Invoke(String name, List<Overload> overloads, PlanNode[] arguments) {
    this.name = name;
    this.overloads = overloads.toArray(new Overload[0]);
    this.arguments = arguments;
  }

  @Override
  Object evaluate(Activation activation) {
    Object[] values = new Object[arguments.length];
    long cost = 1;
    for (int i = 0; i < values.length; i++) {
      values[i] = arguments[i].evaluate(activation);
      cost += cost(values[i]);
    }
    activation.budget.spend(cost);
    for (Overload overload : overloads) {
      if (overload.accepts(values)) {
        return overload
            .implementation()
            .apply(new Call(values, activation.budget, activation::host));
      }
    }
    throw mismatch(values);
  }

  /** Returns the steps of one pass over a value. */
  static int cost(Object value) {
    if (value instanceof String text) {
      return text.length() / CHARACTERS_PER_STEP;
    }
    if (value instanceof ListValue list) {
      return list.size();
    }
    return value instanceof CelByteString bytes ? bytes.size() / CHARACTERS_PER_STEP : 0;
  }

  // cel-go's text depends on how each function happens to be bound.
  private CelException mismatch(Object[] values) {
    if (List.of("contains", "startsWith", "endsWith", "matches").contains(name)) {
      return CelException.noSuchOverload();
    }
    StringJoiner types = new StringJoiner(", ", name + "(", ")");
    for (Object value : values) {
      types.add(value instanceof Pattern ? "string" : Values.typeName(value));
    }
    return CelException.noSuchOverload(types.toString());
  }
}
