package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.go.GoTime;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Kyverno's functions on times, which are RFC 3339 texts. The present is the engine's clock. */
final class TimeFunctions {
  private static final BigInteger NANOS_PER_SECOND = BigInteger.valueOf(GoDuration.SECOND);
  private static final long SECONDS_FROM_YEAR_ONE_TO_EPOCH = 62_135_596_800L;
  private static final long LATEST_EPOCH_SECOND = 30_000_000_000_000_000L;

  private TimeFunctions() {}

  static @Nullable Definition find(String name) {
    String one = "string";
    String two = "string, string";
    String three = "string, string, string";
    return switch (name) {
      case "time_now" -> Definition.of(name, Signature.UNCHECKED, TimeFunctions::now);
      case "time_now_utc" ->
          Definition.of(name, Signature.UNCHECKED, in -> text(in.environment().now(), 0));
      case "time_utc" -> Definition.of(name, one, in -> text(instant(in, 0), 0));
      case "time_to_cron" -> Definition.of(name, one, TimeFunctions::toCron);
      case "time_add" -> Definition.of(name, two, TimeFunctions::add);
      case "time_truncate" -> Definition.of(name, two, TimeFunctions::truncate);
      case "time_parse" -> Definition.of(name, two, TimeFunctions::parse);
      case "time_diff" -> Definition.of(name, two, in -> between(instant(in, 0), instant(in, 1)));
      case "time_since" -> Definition.of(name, three, TimeFunctions::since);
      case "time_before" ->
          Definition.of(
              name, two, in -> BooleanNode.valueOf(instant(in, 0).isBefore(instant(in, 1))));
      case "time_after" ->
          Definition.of(
              name, two, in -> BooleanNode.valueOf(instant(in, 0).isAfter(instant(in, 1))));
      case "time_between" -> Definition.of(name, three, TimeFunctions::isBetween);
      default -> null;
    };
  }

  private static JsonNode now(Arguments in) {
    Instant now = in.environment().now();
    return text(
        now,
        in.environment().settings().clock().getZone().getRules().getOffset(now).getTotalSeconds());
  }

  private static JsonNode toCron(Arguments in) {
    LocalDateTime time = read(GoTime.RFC_3339, in.text(0)).local();
    return TextNode.valueOf(
        time.getMinute()
            + " "
            + time.getHour()
            + " "
            + time.getDayOfMonth()
            + " "
            + time.getMonthValue()
            + " "
            + (time.getDayOfWeek().getValue() % 7));
  }

  private static JsonNode add(Arguments in) {
    GoTime time = read(GoTime.RFC_3339, in.text(0));
    return text(time.instant().plusNanos(nanos(in.text(1))), time.offsetSeconds());
  }

  /** Rounds down to a multiple counted from the start of year 1, so weeks start on Monday. */
  private static JsonNode truncate(Arguments in) {
    GoTime time = read(GoTime.RFC_3339, in.text(0));
    long unit = nanos(in.text(1));
    Instant instant = time.instant();
    long excess =
        unit <= 0
            ? 0
            : BigInteger.valueOf(instant.getEpochSecond() + SECONDS_FROM_YEAR_ONE_TO_EPOCH)
                .multiply(NANOS_PER_SECOND)
                .add(BigInteger.valueOf(instant.getNano()))
                .mod(BigInteger.valueOf(unit))
                .longValue();
    return text(instant.minusNanos(excess), time.offsetSeconds());
  }

  /** A layout that is a number means seconds since 1970. */
  private static JsonNode parse(Arguments in) {
    in.budget().spend(in.text(0).length());
    if (GoNumbers.parseLong(in.text(0)) == null) {
      return TextNode.valueOf(read(in.text(0), in.text(1)).toString());
    }
    Long seconds = GoNumbers.parseLong(in.text(1));
    if (seconds == null || seconds > LATEST_EPOCH_SECOND || seconds < -LATEST_EPOCH_SECOND) {
      boolean isNumber =
          seconds != null
              || (!in.text(1).isEmpty()
                  && GoNumbers.endOfDigits(in.text(1), 0) == in.text(1).length());
      throw new ExpressionException(
          "strconv.ParseInt: parsing "
              + GoText.quote(in.text(1))
              + (isNumber ? ": value out of range" : ": invalid syntax"));
    }
    return text(Instant.ofEpochSecond(seconds), 0);
  }

  private static JsonNode since(Arguments in) {
    in.budget().spend(in.text(0).length());
    String layout = in.text(0).isEmpty() ? GoTime.RFC_3339 : in.text(0);
    Instant start = read(layout, in.text(1)).instant();
    return between(
        start, in.text(2).isEmpty() ? in.environment().now() : read(layout, in.text(2)).instant());
  }

  private static JsonNode isBetween(Arguments in) {
    Instant time = instant(in, 0);
    Instant start = instant(in, 1);
    Instant end = instant(in, 2);
    return BooleanNode.valueOf(time.isAfter(start) && time.isBefore(end));
  }

  /** As in Kyverno, a difference of more than 292 years stops there. */
  private static JsonNode between(Instant start, Instant end) {
    Duration difference =
        Duration.ofSeconds(
            end.getEpochSecond() - start.getEpochSecond(), end.getNano() - start.getNano());
    return TextNode.valueOf(GoDuration.format(TimeUnit.NANOSECONDS.convert(difference)));
  }

  private static Instant instant(Arguments in, int index) {
    return read(GoTime.RFC_3339, in.text(index)).instant();
  }

  private static GoTime read(String layout, String text) {
    try {
      return GoTime.parse(layout, text);
    } catch (EvaluationException e) {
      throw new ExpressionException(e.getMessage());
    }
  }

  private static long nanos(String duration) {
    Long nanos = GoDuration.parse(duration);
    if (nanos == null) {
      throw new ExpressionException(GoDuration.whyInvalid(duration));
    }
    return nanos;
  }

  private static JsonNode text(Instant instant, int offsetSeconds) {
    return TextNode.valueOf(new GoTime(instant, offsetSeconds).toString());
  }
}
