package dev.pratique.internal.document.object;

import dev.pratique.internal.value.go.GoDuration;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Calendar;
import java.util.Date;

/** Writes times as Kubernetes and its policies read them: RFC 3339, and Go's durations. */
final class Times {
  private Times() {}

  static boolean covers(Class<?> type) {
    return TemporalAccessor.class.isAssignableFrom(type)
        || TemporalAmount.class.isAssignableFrom(type)
        || ZoneId.class.isAssignableFrom(type)
        || Date.class.isAssignableFrom(type)
        || Calendar.class.isAssignableFrom(type);
  }

  /** The formatters always write seconds, which {@code toString} leaves out when they are zero. */
  @SuppressWarnings("JavaUtilDate")
  static String text(Object time) {
    if (time instanceof OffsetDateTime || time instanceof ZonedDateTime) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format((TemporalAccessor) time);
    } else if (time instanceof LocalDateTime local) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local);
    } else if (time instanceof LocalTime || time instanceof OffsetTime) {
      return DateTimeFormatter.ISO_TIME.format((TemporalAccessor) time);
    } else if (time instanceof Date date) {
      return Instant.ofEpochMilli(date.getTime()).toString();
    } else if (time instanceof Calendar calendar) {
      return calendar.toInstant().toString();
    } else if (time instanceof Duration duration) {
      try {
        return GoDuration.format(duration.toNanos());
      } catch (ArithmeticException e) {
        throw ObjectTrees.refusal(Duration.class, "Kubernetes has none longer than 292 years");
      }
    }
    return time.toString();
  }
}
