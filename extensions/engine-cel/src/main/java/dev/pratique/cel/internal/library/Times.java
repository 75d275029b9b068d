package dev.pratique.cel.internal.library;

import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.Arithmetic;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Rfc3339;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.go.GoDuration;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.ToIntFunction;

/** Timestamps and durations. */
final class Times implements Library {
  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "timestamp" ->
          overloads.functions(
              List.of("string", "timestamp", "int"),
              "# -> timestamp",
              call -> toTimestamp(call.get(0)));
      case "duration" ->
          overloads.functions(
              List.of("string", "duration"), "# -> duration", call -> toDuration(call.get(0)));
      case "getFullYear" -> field(overloads, OffsetDateTime::getYear);
      case "getMonth" -> field(overloads, time -> time.getMonthValue() - 1);
      case "getDayOfYear" -> field(overloads, time -> time.getDayOfYear() - 1);
      case "getDayOfMonth" -> field(overloads, time -> time.getDayOfMonth() - 1);
      case "getDate" -> field(overloads, OffsetDateTime::getDayOfMonth);
      case "getDayOfWeek" -> field(overloads, time -> time.getDayOfWeek().getValue() % 7);
      case "getHours" -> unit(overloads, OffsetDateTime::getHour, 3_600_000_000_000L);
      case "getMinutes" -> unit(overloads, OffsetDateTime::getMinute, 60_000_000_000L);
      case "getSeconds" -> unit(overloads, OffsetDateTime::getSecond, 1_000_000_000L);
      case "getMilliseconds" -> unit(overloads, time -> time.getNano() / 1_000_000, 1_000_000L);
      default -> {}
    }
  }

  private static void field(Overloads overloads, ToIntFunction<OffsetDateTime> field) {
    overloads.methods(
        List.of("timestamp", "timestamp, string"),
        "# -> int",
        call -> {
          ZoneId zone = call.count() == 1 ? ZoneOffset.UTC : zone(call.string(1));
          return (long)
              field.applyAsInt(call.timestamp(0).atZoneSameInstant(zone).toOffsetDateTime());
        });
  }

  private static void unit(Overloads overloads, ToIntFunction<OffsetDateTime> field, long nanos) {
    field(overloads, field);
    overloads.method("duration -> int", call -> call.get(0, Duration.class).toNanos() / nanos);
  }

  private static ZoneId zone(String name) {
    try {
      if (name.contains(":")) {
        int colon = name.indexOf(':');
        int minutes =
            Math.abs(Integer.parseInt(name.substring(0, colon))) * 60
                + Integer.parseInt(name.substring(colon + 1));
        return ZoneOffset.ofTotalSeconds((name.startsWith("-") ? -60 : 60) * minutes);
      }
      return name.isEmpty() ? ZoneOffset.UTC : ZoneId.of(name);
    } catch (DateTimeException | NumberFormatException e) {
      throw new CelException("unknown time zone " + name);
    }
  }

  private static Object toTimestamp(Object value) {
    if (value instanceof Long seconds) {
      return Arithmetic.timestamp(seconds);
    }
    if (!(value instanceof String text)) {
      return value;
    }
    OffsetDateTime time = Rfc3339.parse(text);
    if (time == null) {
      throw Conversions.cannotConvert(Values.TIMESTAMP);
    }
    return Arithmetic.timestamp(time);
  }

  private static Object toDuration(Object value) {
    if (!(value instanceof String text)) {
      return value;
    }
    Long nanos = GoDuration.parse(text);
    if (nanos == null) {
      throw Conversions.cannotConvert(Values.DURATION);
    }
    return Duration.ofNanos(nanos);
  }
}
