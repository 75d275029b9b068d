package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.google.common.base.Splitter;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import io.burt.jmespath.Adapter;
import io.burt.jmespath.function.ArgumentConstraint;
import io.burt.jmespath.function.ArgumentError;
import io.burt.jmespath.function.FunctionArgument;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The arguments that a function takes, checked with Kyverno's messages. */
final class Signature implements ArgumentConstraint {
  enum Type {
    ANY("any"),
    STRING("string"),
    NUMBER("number"),
    ARRAY("array"),
    OBJECT("object"),
    STRINGS("array[string]"),
    NUMBERS("array[number]"),
    EXPRESSION("expref");

    private final String label;

    Type(String label) {
      this.label = label;
    }

    boolean accepts(FunctionArgument<JsonNode> argument) {
      if (argument.isExpression()) {
        return this == EXPRESSION;
      }
      JsonNode value = argument.value();
      return switch (this) {
        case ANY -> true;
        case STRING -> value.isTextual();
        case NUMBER -> value.isNumber();
        case ARRAY -> value.isArray();
        case OBJECT -> value.isObject();
        case STRINGS -> isListOf(value, JsonNodeType.STRING);
        case NUMBERS -> isListOf(value, JsonNodeType.NUMBER);
        case EXPRESSION -> false;
      };
    }

    private static boolean isListOf(JsonNode list, JsonNodeType type) {
      for (JsonNode element : list) {
        if (element.getNodeType() != type) {
          return false;
        }
      }
      return list.isArray();
    }
  }

  /** Kyverno lets a function without parameters be given any arguments. */
  static final Signature UNCHECKED = new Signature(List.of(), true);

  private final List<List<Type>> parameters;
  private final boolean repeatsLast;

  private Signature(List<List<Type>> parameters, boolean repeatsLast) {
    this.parameters = parameters;
    this.repeatsLast = repeatsLast;
  }

  /** Reads parameters such as {@code string, string|number} or {@code object...}. */
  static Signature of(String text) {
    List<List<Type>> parameters = new ArrayList<>();
    for (String parameter : Splitter.on(", ").omitEmptyStrings().split(text.replace("...", ""))) {
      List<Type> types = new ArrayList<>();
      for (String type : Splitter.on('|').split(parameter)) {
        types.add(Type.valueOf(type.toUpperCase(Locale.ROOT)));
      }
      parameters.add(List.copyOf(types));
    }
    return new Signature(List.copyOf(parameters), text.endsWith("..."));
  }

  static Signature ofAny(int arity) {
    return new Signature(Collections.nCopies(arity, List.of(Type.ANY)), false);
  }

  /** Throws for the first argument of a wrong type. Their number is checked when compiling. */
  void require(List<FunctionArgument<JsonNode>> arguments, Budget budget) {
    for (int i = 0; i < arguments.size(); i++) {
      FunctionArgument<JsonNode> argument = arguments.get(i);
      if (!accepts(i, argument)) {
        JsonNode value = argument.isValue() ? argument.value() : Json.object();
        Values.checkSize(value, budget);
        throw new ExpressionException(
            "Invalid type for: "
                + GoText.value(value)
                + ", expected: []jmespath.JpType{"
                + names(i)
                + "}");
      }
    }
  }

  private List<Type> types(int index) {
    return parameters.isEmpty()
        ? List.of(Type.ANY)
        : parameters.get(Math.min(index, parameters.size() - 1));
  }

  private boolean accepts(int index, FunctionArgument<JsonNode> argument) {
    List<Type> types = types(index);
    for (int i = 0; i < types.size(); i++) {
      if (types.get(i).accepts(argument)) {
        return true;
      }
    }
    return false;
  }

  private String names(int index) {
    return types(index).stream()
        .map(type -> '"' + type.label + '"')
        .collect(Collectors.joining(", "));
  }

  @Override
  @SuppressWarnings("unchecked") // Every value is a JsonNode: there is only the one adapter.
  public <T> Iterator<ArgumentError> check(
      Adapter<T> adapter, Iterator<FunctionArgument<T>> arguments, boolean expectNoMore) {
    List<ArgumentError> errors = new ArrayList<>();
    int count = 0;
    for (; arguments.hasNext() && count < maxArity(); count++) {
      FunctionArgument<T> argument = arguments.next();
      if (!accepts(count, (FunctionArgument<JsonNode>) argument)) {
        String actual = argument.isValue() ? adapter.typeOf(argument.value()).toString() : "expref";
        errors.add(ArgumentError.createArgumentTypeError(names(count), actual));
      }
    }
    if (count < minArity() || (expectNoMore && arguments.hasNext())) {
      errors.add(ArgumentError.createArityError());
    }
    return errors.iterator();
  }

  @Override
  public int minArity() {
    return parameters.size();
  }

  @Override
  public int maxArity() {
    return repeatsLast ? Integer.MAX_VALUE : parameters.size();
  }

  @Override
  public boolean arityViolated(int count) {
    return count < minArity() || count > maxArity();
  }

  @Override
  public String expectedType() {
    return parameters.isEmpty() ? "" : names(0);
  }
}
