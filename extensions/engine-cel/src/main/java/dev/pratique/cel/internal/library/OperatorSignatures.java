package dev.pratique.cel.internal.library;

import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Implementation;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import java.util.List;

/**
 * Declares to the checker the operators and functions for which the planner has nodes of its own.
 */
final class OperatorSignatures implements Library, Implementation {
  private static final List<String> NUMBERS = List.of("int", "uint", "double");
  private static final List<String> SIZED = List.of("string", "bytes", "list<T>", "map<K, V>");

  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "_&&_", "_||_" -> overloads.function("bool, bool -> bool", this);
      case "!_" -> overloads.function("bool -> bool", this);
      case "_?_:_" -> overloads.function("bool, T, T -> T", this);
      case "_==_", "_!=_" -> overloads.function("T, T -> bool", this);
      case "_<_", "_<=_", "_>_", "_>=_" -> {
        overloads.functions(
            List.of("bool", "string", "bytes", "timestamp", "duration"), "#, # -> bool", this);
        overloads.functions(NUMBERS, "int, # -> bool", this);
        overloads.functions(NUMBERS, "uint, # -> bool", this);
        overloads.functions(NUMBERS, "double, # -> bool", this);
      }
      case "_+_" -> {
        overloads.functions(NUMBERS, "#, # -> #", this);
        overloads.functions(List.of("string", "bytes", "list<T>", "duration"), "#, # -> #", this);
        overloads.functions(
            List.of("timestamp, duration", "duration, timestamp"), "# -> timestamp", this);
      }
      case "_-_" -> {
        overloads.functions(NUMBERS, "#, # -> #", this);
        overloads.functions(List.of("timestamp", "duration"), "#, # -> duration", this);
        overloads.function("timestamp, duration -> timestamp", this);
      }
      case "_*_", "_/_" -> overloads.functions(NUMBERS, "#, # -> #", this);
      case "_%_" -> overloads.functions(List.of("int", "uint"), "#, # -> #", this);
      case "-_" -> overloads.functions(List.of("int", "double"), "# -> #", this);
      case "@in" -> overloads.functions(List.of("list<T>", "map<T, V>"), "T, # -> bool", this);
      case "_[_]", "_[?_]" -> {
        String result = name.equals("_[_]") ? "# -> V" : "# -> optional<V>";
        overloads.functions(List.of("list<V>, int", "map<K, V>, K"), result, this);
        overloads.functions(
            List.of("optional<list<V>>, int", "optional<map<K, V>>, K"), "# -> optional<V>", this);
      }
      case "_?._" -> overloads.function("dyn, string -> optional<V>", this);
      case "or" -> overloads.method("optional<T>, optional<T> -> optional<T>", this);
      case "orValue" -> overloads.method("optional<T>, T -> T", this);
      case "dyn" -> overloads.function("T -> dyn", this);
      case "size" -> {
        overloads.functions(SIZED, "# -> int", this);
        overloads.methods(SIZED, "# -> int", this);
      }
      case "@mapInsert" ->
          overloads.functions(List.of("K, V", "map<K, V>"), "map<K, V>, # -> map<K, V>", this);
      default -> {}
    }
  }

  @Override
  public Object apply(Call call) {
    throw new IllegalStateException("an operator was planned as a function");
  }
}
