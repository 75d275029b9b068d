package dev.pratique.cel.internal.library;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.spi.CelFunction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The functions that the host gave the engine's builder. */
public final class UserFunctions implements Library {
  private final Map<String, CelFunction> byName = new HashMap<>();

  private UserFunctions(List<CelFunction> functions) {
    functions.forEach(function -> byName.put(function.name(), function));
  }

  /** Adds the functions to an environment, in place of those with the same names. */
  public static CelEnvironment addTo(CelEnvironment environment, List<CelFunction> functions) {
    return functions.isEmpty()
        ? environment
        : environment.withLibrary(new UserFunctions(functions));
  }

  @Override
  public void declare(String name, Overloads overloads) {
    CelFunction function = byName.get(name);
    if (function != null) {
      overloads.overridingFunction(
          String.join(", ", Collections.nCopies(function.arity(), "dyn")) + " -> dyn",
          call -> apply(function, call));
    }
  }

  private static Object apply(CelFunction function, Call call) {
    // The function may read a clock or a database, so its result is no constant.
    call.preventFolding();
    List<JsonNode> arguments = new ArrayList<>();
    for (int i = 0; i < call.count(); i++) {
      arguments.add(call.jsonToWrite(i));
    }
    JsonNode result;
    try {
      result = requireNonNull(function.apply(List.copyOf(arguments)), "the function returned null");
    } catch (RuntimeException e) {
      throw new CelException(
          function.name() + ": " + Objects.requireNonNullElse(e.getMessage(), e.toString()));
    }
    call.budget().checkDeadline();
    Growth.charge(result, 0, call.budget());
    return Values.of(result);
  }
}
