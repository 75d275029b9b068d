package dev.pratique.cel.internal.language.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cel.common.values.CelByteString;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.go.GoNumbers;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes scalars as {@code string(x)} does, and reads bools. */
public final class ValueText {
  private ValueText() {}

  /** Reads a bool in any of Go's spellings; null if the text is none. */
  public static @Nullable Boolean parseBool(String text) {
    return switch (text) {
      case "1", "t", "T", "true", "True", "TRUE" -> Boolean.TRUE;
      case "0", "f", "F", "false", "False", "FALSE" -> Boolean.FALSE;
      default -> null;
    };
  }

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
