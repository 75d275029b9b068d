package dev.pratique.cel.internal.language;

import com.google.re2j.Pattern;
import dev.cel.common.values.CelByteString;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.cel.internal.language.function.Implementation;
import dev.pratique.cel.internal.language.function.Overload;
import dev.pratique.cel.internal.language.function.TextPiece;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.cel.internal.language.value.Values;
import java.util.Arrays;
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
        Implementation function = overload.implementation();
        Object result = apply(function, values, activation);
        if (isForeign
            && function instanceof Implementation.JoiningText
            && result instanceof String text
            && !isAmong(text, values)) {
          activation
              .origins()
              .noteCall(text, values, arguments, marked -> apply(function, marked, activation));
        }
        return result;
      }
    }
    throw mismatch(values);
  }

  @SuppressWarnings("ReferenceEquality") // Notes go by identity, and an argument has its own.
  private static boolean isAmong(Object result, Object[] values) {
    return Arrays.stream(values).anyMatch(value -> value == result);
  }

  private Object apply(Implementation function, Object[] values, Activation activation) {
    Call.Caller caller =
        new Call.Caller() {
          @Override
          public EvaluationInputs inputs() {
            if (activation.isReplay()) {
              throw new CelException("a call to the host is not repeated");
            }
            return activation.host();
          }

          @Override
          public List<TextPiece> piecesOf(int argument) {
            return activation
                .origins()
                .piecesOf((String) values[argument], arguments[argument].isForeign);
          }
        };
    return function.apply(new Call(values, activation.budget, caller));
  }

  /** Returns the steps of one pass over a value. */
  static int cost(Object value) {
    if (value instanceof String text) {
      return text.length() / CHARACTERS_PER_STEP;
    }
    if (value instanceof ListValue list) {
      return list.size();
    }
    if (value instanceof OpaqueValue opaque) {
      return opaque.length() / CHARACTERS_PER_STEP;
    }
    return value instanceof CelByteString bytes ? bytes.size() / CHARACTERS_PER_STEP : 0;
  }

  // cel-go names the function and the types in this error, except for its four string tests.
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
