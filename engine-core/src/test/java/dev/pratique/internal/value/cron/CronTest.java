package dev.pratique.internal.value.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
  private static final Instant WEDNESDAY = Instant.parse("2025-01-15T10:30:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          * * * * *                        | 2025-01-15T10:31:00Z
          30 10 * * *                      | 2025-01-16T10:30:00Z
          */20 * ? * *                     | 2025-01-15T10:40:00Z
          5/20 * * * *                     | 2025-01-15T10:45:00Z
          0 1-9/4,23 * * *                 | 2025-01-15T23:00:00Z
          0 0 * Mar-APR fri                | 2025-03-07T00:00:00Z
          0 0 * * 7                        | 2025-01-19T00:00:00Z
          0 0 * * 1/6                      | 2025-01-20T00:00:00Z
          0 0 31 * mon                     | 2025-01-20T00:00:00Z
          0 0 16 * mon                     | 2025-01-16T00:00:00Z
          0 0 29 2 *                       | 2028-02-29T00:00:00Z
          @hourly                          | 2025-01-15T11:00:00Z
          @daily                           | 2025-01-16T00:00:00Z
          @midnight                        | 2025-01-16T00:00:00Z
          @weekly                          | 2025-01-19T00:00:00Z
          @monthly                         | 2025-02-01T00:00:00Z
          @yearly                          | 2026-01-01T00:00:00Z
          @every 1h15m                     | 2025-01-15T11:45:00Z
          CRON_TZ=Asia/Kolkata 0 9 * * *   | 2025-01-16T03:30:00Z
          TZ=Europe/Berlin 30 2 30,31 3 *  | 2025-03-31T00:30:00Z
          """)
  void findsTheNextRun(String schedule, Instant next) {
    assertThat(Cron.parse(schedule).next(WEDNESDAY)).contains(next);
  }

  @Test
  void aDayThatNeverComesHasNoRun() {
    assertThat(Cron.parse("0 0 30 2 *").next(WEDNESDAY)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                  | it needs 5 fields, not 0
          * * * * * *         | it needs 5 fields, not 6
          60 * * * *          | `60` is no minute (0 to 59)
          * * L * *           | `L` is no day of the month (1 to 31)
          1,,2 * * * *        | `` is no minute (0 to 59)
          * 9-5 * * *         | the range `9-5` ends before it starts
          */0 * * * *         | the step `0` is no positive number
          @reboot             | `@reboot` is no descriptor
          @every day          | `day` is no positive duration
          TZ=Mars * * * * *   | `Mars` is no time zone
          """)
  void saysWhatIsMalformed(String schedule, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cron.parse(schedule))
        .withMessage(message);
  }
}
