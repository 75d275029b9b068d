package dev.pratique.internal.value.cron;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pratique.internal.value.go.GoDuration;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A schedule: five fields, a descriptor such as {@code @daily}, or {@code @every DURATION}. It is
 * in UTC unless it starts with {@code CRON_TZ=ZONE} or {@code TZ=ZONE}. Immutable.
 */
public interface Cron {
  /** Returns the first run after an instant; nothing if there never is one, as on 30 February. */
  Optional<Instant> next(Instant after);

  /** Throws {@link IllegalArgumentException}, with a message for the author, if it is malformed. */
  static Cron parse(String schedule) {
    List<String> words = words(schedule);
    ZoneId zone = ZoneOffset.UTC;
    if (!words.isEmpty()
        && (words.get(0).startsWith("CRON_TZ=") || words.get(0).startsWith("TZ="))) {
      zone = zone(words.get(0).substring(words.get(0).indexOf('=') + 1));
      words = words.subList(1, words.size());
    }
    if (words.size() == 2 && words.get(0).equals("@every")) {
      return every(words.get(1));
    }
    if (words.size() == 1 && words.get(0).startsWith("@")) {
      words = words(meaningOf(words.get(0)));
    }
    return CalendarCron.of(words, zone);
  }

  private static List<String> words(String text) {
    return Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text);
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("`" + name + "` is no time zone", e);
    }
  }

  private static Cron every(String duration) {
    Long nanos = GoDuration.parse(duration);
    if (nanos == null || nanos <= 0) {
      throw new IllegalArgumentException("`" + duration + "` is no positive duration");
    }
    long seconds = Math.max(1, TimeUnit.NANOSECONDS.toSeconds(nanos));
    return after -> Optional.of(after.truncatedTo(ChronoUnit.SECONDS).plusSeconds(seconds));
  }

  private static String meaningOf(String descriptor) {
    return switch (descriptor) {
      case "@yearly", "@annually" -> "0 0 1 1 *";
      case "@monthly" -> "0 0 1 * *";
      case "@weekly" -> "0 0 * * 0";
      case "@daily", "@midnight" -> "0 0 * * *";
      case "@hourly" -> "0 * * * *";
      default -> throw new IllegalArgumentException("`" + descriptor + "` is no descriptor");
    };
  }
}
