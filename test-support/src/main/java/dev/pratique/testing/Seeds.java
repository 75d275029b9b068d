package dev.pratique.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The inputs that a fuzz target starts from. */
public final class Seeds {
  /** The folder that {@code .ci/fuzz} wants the seeds in. */
  private static final String FOLDER = System.getProperty("pratique.seeds", "");

  private Seeds() {}

  /** Reads the resource named after a target: a seed a line, with {@code ↵} for a line break. */
  public static List<byte[]> of(Class<?> target) throws IOException {
    try (InputStream in = target.getResourceAsStream(target.getSimpleName() + ".txt")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> line.replace('↵', '\n').getBytes(UTF_8))
          .toList();
    }
  }

  /** Runs a target on each seed, whole and cut short. */
  public static void run(Class<?> target, Consumer<byte[]> entry, List<byte[]> seeds)
      throws IOException {
    assertThat(seeds).isNotEmpty();
    for (byte[] seed : seeds) {
      if (!FOLDER.isEmpty()) {
        Path folder = Files.createDirectories(Path.of(FOLDER, target.getSimpleName()));
        Files.write(folder.resolve("seed-" + Integer.toHexString(Arrays.hashCode(seed))), seed);
      }
      for (int length : new int[] {seed.length, seed.length * 2 / 3, seed.length / 3}) {
        byte[] input = Arrays.copyOf(seed, length);
        assertThatCode(() -> entry.accept(input))
            .as(() -> new String(input, UTF_8))
            .doesNotThrowAnyException();
      }
    }
  }
}
