package dev.pratique.internal.value.cron;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * A schedule of five fields. It follows the wall clock: a time that a change of clocks leaves out
 * does not run, and one that it repeats runs twice.
 *
 * @param eitherDay whether both day fields are restricted, in which case one of them is enough
 */
record CalendarCron(
    long minutes, long hours, long days, long months, long weekdays, boolean eitherDay, ZoneId zone)
    implements Cron {
  // Leap days can be eight years apart.
  private static final int YEARS_AHEAD = 9;

  static Cron of(List<String> fields, ZoneId zone) {
    if (fields.size() != CronField.values().length) {
      throw new IllegalArgumentException("it needs 5 fields, not " + fields.size());
    }
    return new CalendarCron(
        CronField.MINUTE.parse(fields.get(0)),
        CronField.HOUR.parse(fields.get(1)),
        CronField.DAY_OF_MONTH.parse(fields.get(2)),
        CronField.MONTH.parse(fields.get(3)),
        CronField.DAY_OF_WEEK.parse(fields.get(4)),
        !CronField.isAny(fields.get(2)) && !CronField.isAny(fields.get(4)),
        zone);
  }

  @Override
  public Optional<Instant> next(Instant after) {
    ZonedDateTime time = after.truncatedTo(ChronoUnit.MINUTES).atZone(zone).plusMinutes(1);
    int lastYear = time.getYear() + YEARS_AHEAD;
    while (time.getYear() <= lastYear) {
      if (!runsOn(time.toLocalDate())) {
        time = time.toLocalDate().plusDays(1).atStartOfDay(zone);
      } else if (has(hours, time.getHour()) && has(minutes, time.getMinute())) {
        return Optional.of(time.toInstant());
      } else {
        time = time.plusMinutes(1);
      }
    }
    return Optional.empty();
  }

  private boolean runsOn(LocalDate date) {
    boolean day = has(days, date.getDayOfMonth());
    boolean weekday = has(weekdays, date.getDayOfWeek().getValue() % 7);
    return has(months, date.getMonthValue()) && (eitherDay ? day || weekday : day && weekday);
  }

  private static boolean has(long bits, int value) {
    return (bits & (1L << value)) != 0;
  }
}
