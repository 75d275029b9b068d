package dev.pratique.kubernetes.internal.background.cleanup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.kubernetes.internal.client.Trees;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the label that says when a resource is to be deleted. */
final class TimeToLive {
  static final String LABEL = "cleanup.kyverno.io/ttl";

  private static final Pattern WEEKS_AND_DAYS =
      Pattern.compile("(?:(\\d{1,5})w)?(?:(\\d{1,5})d)?(.*)");

  /** A label cannot hold a colon. */
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HHmmss'Z'", Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private TimeToLive() {}

  /** Returns when a resource expires; nothing if its label is absent or not understood. */
  static Optional<Instant> expiry(JsonNode resource) {
    String text = Trees.label(resource, LABEL);
    Optional<Duration> life = duration(text);
    if (life.isPresent()) {
      return Trees.created(resource).map(created -> created.plus(life.get()));
    }
    try {
      LocalDateTime time =
          text.endsWith("Z")
              ? LocalDateTime.parse(text, MOMENT)
              : LocalDate.parse(text).atStartOfDay();
      return Optional.of(time.toInstant(ZoneOffset.UTC));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static Optional<Duration> duration(String text) {
    Matcher parts = WEEKS_AND_DAYS.matcher(text);
    // Go reads a bare 0 as no time at all, which its author may well have meant as "never".
    if (text.isEmpty() || text.equals("0") || !parts.matches()) {
      return Optional.empty();
    }
    Duration days = Duration.ofDays(7 * number(parts.group(1)) + number(parts.group(2)));
    return parts.group(3).isEmpty()
        ? Optional.of(days)
        : Optional.ofNullable(GoDuration.parse(parts.group(3))).map(days::plusNanos);
  }

  private static long number(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong(digits);
  }
}
