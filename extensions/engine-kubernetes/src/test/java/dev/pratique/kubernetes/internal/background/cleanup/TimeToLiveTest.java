package dev.pratique.kubernetes.internal.background.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.FakeApiServer;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeToLiveTest {
  @ParameterizedTest
  @CsvSource({
    "10s, 2030-01-01T00:00:10Z",
    "1h30m, 2030-01-01T01:30:00Z",
    "4d, 2030-01-05T00:00:00Z",
    "1w1d12h, 2030-01-09T12:00:00Z",
    "2023-07-19T120000Z, 2023-07-19T12:00:00Z",
    "2031-02-03, 2031-02-03T00:00:00Z",
    "10ay,",
    "5,",
    "0,",
    "'',",
    "2031-02-30,",
    "99999999999999h,"
  })
  void readsDurationsAndTimesAndNothingElse(String label, Instant expiry) {
    JsonNode resource =
        FakeApiServer.yaml(
            "metadata: {creationTimestamp: '2030-01-01T00:00:00Z', labels: {%s: '%s'}}"
                .formatted(TimeToLive.LABEL, label));

    assertThat(TimeToLive.expiry(resource)).isEqualTo(Optional.ofNullable(expiry));
  }
}
