package dev.pratique.fuzz;

import dev.pratique.testing.Seeds;
import java.io.IOException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Runs each fuzz target on its seeds, which include what fuzzing has found. */
class FuzzSeedsTest {
  @Test
  void jmesPath() throws IOException {
    run(JmesPathFuzzer.class, JmesPathFuzzer::fuzzerTestOneInput);
  }

  @Test
  void templates() throws IOException {
    run(TemplateFuzzer.class, TemplateFuzzer::fuzzerTestOneInput);
  }

  @Test
  void quantities() throws IOException {
    run(QuantityFuzzer.class, QuantityFuzzer::fuzzerTestOneInput);
  }

  @Test
  void imageReferences() throws IOException {
    run(ImageReferenceFuzzer.class, ImageReferenceFuzzer::fuzzerTestOneInput);
  }

  @Test
  void yaml() throws IOException {
    run(YamlFuzzer.class, YamlFuzzer::fuzzerTestOneInput);
  }

  @Test
  void times() throws IOException {
    run(TimeFuzzer.class, TimeFuzzer::fuzzerTestOneInput);
  }

  @Test
  void policies() throws IOException {
    run(PolicyFuzzer.class, PolicyFuzzer::fuzzerTestOneInput);
  }

  @Test
  void reviews() throws IOException {
    run(ReviewFuzzer.class, ReviewFuzzer::fuzzerTestOneInput);
  }

  private static void run(Class<?> target, Consumer<byte[]> entry) throws IOException {
    Seeds.run(target, entry, Seeds.of(target));
  }
}
