package dev.pratique.cel.internal.language.value;

import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads timestamps as Go does. */
public final class Rfc3339 {
  private Rfc3339() {}

  /** Returns the timestamp, or null if the text is none. */
  public static @Nullable OffsetDateTime parse(String text) {
    try {
      GoTime time = GoTime.parse(GoTime.RFC_3339, text);
      boolean javaHasOffset = Math.abs(time.offsetSeconds()) <= ZoneOffset.MAX.getTotalSeconds();
      return time.instant()
          .atOffset(ZoneOffset.ofTotalSeconds(javaHasOffset ? time.offsetSeconds() : 0));
    } catch (EvaluationException e) {
      return null;
    }
  }
}
