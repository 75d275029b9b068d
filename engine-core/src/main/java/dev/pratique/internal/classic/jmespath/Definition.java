package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import io.burt.jmespath.Adapter;
import io.burt.jmespath.function.ArgumentConstraint;
import io.burt.jmespath.function.Function;
import io.burt.jmespath.function.FunctionArgument;
import java.util.List;

/** What a function takes, and its code. */
record Definition(Signature signature, Function function) {
  /** The code of a function that jmespath-java does not have. */
  interface Body {
    JsonNode apply(Arguments arguments);
  }

  static Definition of(String parameters, Function function) {
    return new Definition(Signature.of(parameters), function);
  }

  static Definition of(String name, String parameters, Body body) {
    return of(name, Signature.of(parameters), body);
  }

  static Definition of(String name, Signature signature, Body body) {
    return new Definition(signature, new Own(name, signature, body));
  }

  private record Own(String name, ArgumentConstraint argumentConstraints, Body body)
      implements Function {
    @Override
    @SuppressWarnings("unchecked") // Every value is a JsonNode: there is only the one adapter.
    public <T> T call(Adapter<T> adapter, List<FunctionArgument<T>> arguments) {
      Search search = ((TreeAdapter) adapter).search();
      return (T)
          body.apply(
              new Arguments(name, (List<FunctionArgument<JsonNode>>) (List<?>) arguments, search));
    }
  }
}
