package dev.pratique.cel.internal.library;

import static dev.pratique.cel.internal.language.function.BuiltIn.OPERATOR;

import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import java.util.List;

/**
 * Declares to the checker the operators and functions for which the planner has nodes of its own.
 */
final class OperatorSignatures implements Library {
  private static final List<String> NUMBERS = List.of("int", "uint", "double");
  private static final List<String> SIZED = List.of("string", "bytes", "list<T>", "map<K, V>");

  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "_&&_", "_||_" -> overloads.function("bool, bool -> bool", OPERATOR);
      case "!_" -> overloads.function("bool -> bool", OPERATOR);
      case "_?_:_" -> overloads.function("bool, T, T -> T", OPERATOR);
      case "_==_", "_!=_" -> overloads.function("T, T -> bool", OPERATOR);
      case "_<_", "_<=_", "_>_", "_>=_" -> {
        overloads.functions(
            List.of("bool", "string", "bytes", "timestamp", "duration"), "#, # -> bool", OPERATOR);
        overloads.functions(NUMBERS, "int, # -> bool", OPERATOR);
        overloads.functions(NUMBERS, "uint, # -> bool", OPERATOR);
        overloads.functions(NUMBERS, "double, # -> bool", OPERATOR);
      }
      case "_+_" -> {
        overloads.functions(NUMBERS, "#, # -> #", OPERATOR);
        overloads.functions(
            List.of("string", "bytes", "list<T>", "duration"), "#, # -> #", OPERATOR);
        overloads.functions(
            List.of("timestamp, duration", "duration, timestamp"), "# -> timestamp", OPERATOR);
      }
      case "_-_" -> {
        overloads.functions(NUMBERS, "#, # -> #", OPERATOR);
        overloads.functions(List.of("timestamp", "duration"), "#, # -> duration", OPERATOR);
        overloads.function("timestamp, duration -> timestamp", OPERATOR);
      }
      case "_*_", "_/_" -> overloads.functions(NUMBERS, "#, # -> #", OPERATOR);
      case "_%_" -> overloads.functions(List.of("int", "uint"), "#, # -> #", OPERATOR);
      case "-_" -> overloads.functions(List.of("int", "double"), "# -> #", OPERATOR);
      case "@in" -> overloads.functions(List.of("list<T>", "map<T, V>"), "T, # -> bool", OPERATOR);
      case "_[_]", "_[?_]" -> {
        String result = name.equals("_[_]") ? "# -> V" : "# -> optional<V>";
        overloads.functions(List.of("list<V>, int", "map<K, V>, K"), result, OPERATOR);
        overloads.functions(
            List.of("optional<list<V>>, int", "optional<map<K, V>>, K"),
            "# -> optional<V>",
            OPERATOR);
      }
      case "_?._" -> overloads.function("dyn, string -> optional<V>", OPERATOR);
      case "or" -> overloads.method("optional<T>, optional<T> -> optional<T>", OPERATOR);
      case "orValue" -> overloads.method("optional<T>, T -> T", OPERATOR);
      case "dyn" -> overloads.function("T -> dyn", OPERATOR);
      case "size" -> {
        overloads.functions(SIZED, "# -> int", OPERATOR);
        overloads.methods(SIZED, "# -> int", OPERATOR);
      }
      case "@mapInsert" ->
          overloads.functions(List.of("K, V", "map<K, V>"), "map<K, V>, # -> map<K, V>", OPERATOR);
      default -> {}
    }
  }
}
