package dev.pratique.kubernetes.internal.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Deadline;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class IntakeTest {
  private static final byte[] SMALL = "{\"request\":{\"uid\":\"u\"}}".getBytes(UTF_8);
  private static final byte[] EMPTY_MAPS = ("[" + "{},".repeat(100_000) + "{}]").getBytes(UTF_8);

  private static Intake.Body take(Intake intake, byte[] body) {
    return intake.take(body, Deadline.after(Duration.ZERO));
  }

  @Test
  void workIsLetInByTheMemoryThatItWillNeed() {
    Intake intake = new Intake(100, 8 << 20, 16 << 20);
    byte[] textOfTheSameSize = ("[\"" + "{},".repeat(100_000) + "\"]").getBytes(UTF_8);

    try (Intake.Body first = take(intake, EMPTY_MAPS)) {
      assertThat(first.refusal()).isEmpty();
      assertThat(take(intake, EMPTY_MAPS).refusal().orElseThrow()).contains("no memory");
      assertThat(take(intake, textOfTheSameSize).refusal()).isEmpty();
      assertThat(take(intake, SMALL).refusal()).isEmpty();
    }
    assertThat(take(intake, EMPTY_MAPS).refusal()).isEmpty();
  }

  @Test
  void whatCanNeverFitIsRefusedAtOnceWithWhatItNeeds() {
    assertThat(
            new Intake(100, 8 << 20, 8 << 20)
                .take(EMPTY_MAPS, Deadline.after(Duration.ofHours(1)))
                .refusal())
        .contains("the request needs about 9 MiB of heap, and 7 MiB are there for requests");
  }

  @Test
  void smallRequestsAreCountedOnceRoomGetsShort() {
    Intake intake = new Intake(128, 8 << 20, 64 << 20);
    byte[] text = ("\"" + "x".repeat(12_000) + "\"").getBytes(UTF_8);

    for (int i = 0; i < 128; i++) {
      assertThat(take(intake, text).refusal()).isEmpty();
    }
  }

  @Test
  void onlySoManyAreEvaluatedAtOnce() {
    Intake intake = new Intake(1, 8 << 20, 16 << 20);

    try (Intake.Body unused = take(intake, SMALL)) {
      assertThat(take(intake, SMALL).refusal()).contains("too many requests are being evaluated");
    }
    assertThat(take(intake, SMALL).refusal()).isEmpty();
  }
}
