package dev.pratique.offline.check;

import dev.pratique.testing.Seeds;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class BaselineSeedsTest {
  @Test
  void theFuzzTargetHoldsOnItsSeeds() throws IOException {
    Seeds.run(
        BaselineFuzzer.class, BaselineFuzzer::fuzzerTestOneInput, Seeds.of(BaselineFuzzer.class));
  }
}
