package dev.pratique.cel.internal.value;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Reads timestamps as Go does. */
public final class Rfc3339 {
  private static final Pattern SHAPE =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d)(?:[.,](\\d{1,9})\\d*)?(Z|[+-]\\d\\d:\\d\\d)");

  private Rfc3339() {}

  /** Returns the timestamp, or null if the text is none. */
  public static @Nullable OffsetDateTime parse(String text) {
    Matcher parts = SHAPE.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    try {
      return OffsetDateTime.parse(
          parts.group(1) + (parts.group(2) == null ? "" : "." + parts.group(2)) + parts.group(3));
    } catch (DateTimeException e) {
      return null;
    }
  }
}
