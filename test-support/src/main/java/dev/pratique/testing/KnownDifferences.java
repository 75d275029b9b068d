package dev.pratique.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** The corpus cases on which Pratique differs on purpose, from {@code known-differences.txt}. */
public final class KnownDifferences {
  private static final Map<String, String> REASONS = load();

  private KnownDifferences() {}

  /** A corpus case as a test. A listed case has to differ; any other has to agree. */
  public static DynamicTest test(String id, Executable comparison) {
    return DynamicTest.dynamicTest(
        id, REASONS.containsKey(id) ? () -> expectDifference(id, comparison) : comparison);
  }

  private static void expectDifference(String id, Executable comparison) throws Throwable {
    try {
      comparison.execute();
    } catch (AssertionError expected) {
      return;
    }
    throw new AssertionError(id + " agrees now: remove it from known-differences.txt");
  }

  private static Map<String, String> load() {
    try (InputStream in = KnownDifferences.class.getResourceAsStream("known-differences.txt")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(KnownDifferences::idAndReason)
          .collect(Collectors.toUnmodifiableMap(entry -> entry[0], entry -> entry[1]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String[] idAndReason(String line) {
    String[] entry = line.split(" :: ", 2);
    if (entry.length < 2 || entry[1].isBlank()) {
      throw new IllegalStateException("known difference without a reason: " + line);
    }
    return entry;
  }
}
