package dev.pratique.cel.fuzz;

import dev.pratique.testing.Seeds;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Runs each fuzz target on its seeds, which include what fuzzing has found. */
class FuzzSeedsTest {
  @Test
  void texts() throws IOException {
    Seeds.run(
        CelTextFuzzer.class, CelTextFuzzer::fuzzerTestOneInput, Seeds.of(CelTextFuzzer.class));
  }

  @Test
  void generationTemplates() throws IOException {
    Seeds.run(
        GenerationTemplateFuzzer.class,
        GenerationTemplateFuzzer::fuzzerTestOneInput,
        Seeds.of(GenerationTemplateFuzzer.class));
  }
}
