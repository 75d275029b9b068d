package dev.pratique.cel.internal.language.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cel.common.values.CelByteString;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.go.GoNumbers;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Optional;

/** Writes scalars as {@code string(x)} does. */
public final class ValueText {
  private ValueText() {}

  /** Returns the text of a scalar, and the name of the type for a list or a map. */
  public static String of(Object value) {
    if (value instanceof Double number) {
      return GoNumbers.general(number);
    }
    if (value instanceof OffsetDateTime time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    }
    if (value instanceof Duration duration) {
      return GoNumbers.plain(GoDuration.seconds(duration.toNanos())) + "s";
    }
    if (value instanceof CelByteString bytes) {
      return new String(bytes.toByteArray(), UTF_8);
    }
    return value instanceof ListValue || value instanceof MapValue || value instanceof Optional
        ? Values.typeName(value)
        : value.toString();
  }
}
