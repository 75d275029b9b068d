package dev.pratique.cel.internal.library;

import dev.cel.common.values.CelByteString;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Containers;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.ValueText;
import dev.pratique.cel.internal.language.value.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The functions on optional values that evaluate all their arguments. */
final class Optionals implements Library {
  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "optional.of" ->
          overloads.function("T -> optional<T>", call -> Optional.of(call.get(0)));
      case "optional.none" -> overloads.function("-> optional<T>", call -> Optional.empty());
      case "optional.ofNonZeroValue" ->
          overloads.function(
              "T -> optional<T>",
              call -> isZero(call.get(0)) ? Optional.empty() : Optional.of(call.get(0)));
      case "hasValue" ->
          overloads.method("optional<T> -> bool", call -> call.optional(0).isPresent());
      case "value" ->
          overloads.method("optional<T> -> T", call -> Values.present(call.optional(0)));
      case "first" ->
          overloads.method(
              "list<T> -> optional<T>",
              call -> Optional.ofNullable(Containers.find(call.list(0), 0L)));
      case "last" ->
          overloads.method(
              "list<T> -> optional<T>",
              call -> Optional.ofNullable(Containers.find(call.list(0), call.list(0).size() - 1L)));
      case "optional.unwrap" ->
          overloads.function("list<optional<T>> -> list<T>", Optionals::unwrap);
      case "unwrapOpt" -> overloads.method("list<optional<T>> -> list<T>", Optionals::unwrap);
      default -> {}
    }
  }

  private static boolean isZero(Object value) {
    return (value instanceof Number number && number.doubleValue() == 0)
        || (value instanceof ListValue list && list.isEmpty())
        || (value instanceof MapValue map && map.size() == 0)
        || (value instanceof CelByteString bytes && bytes.isEmpty())
        || (value instanceof OffsetDateTime time
            && time.toInstant().equals(Instant.parse("0001-01-01T00:00:00Z")))
        || List.of("", false, Values.NULL, Duration.ZERO).contains(value);
  }

  private static ListValue unwrap(Call call) {
    List<Object> present = new ArrayList<>();
    for (Object element : call.list(0)) {
      if (!(element instanceof Optional<?> optional)) {
        throw new CelException("value " + ValueText.of(element) + " is not optional");
      }
      optional.ifPresent(present::add);
    }
    return call.built(present);
  }
}
