package dev.pratique.testkit;

import dev.pratique.Position;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;

/**
 * Turns {@code kyverno-test.yaml} suites into JUnit tests: a container for each file, and in it a
 * test for each expectation, which an IDE can follow to its line.
 *
 * <pre>
 * &#64;TestFactory
 * Stream&lt;DynamicNode&gt; suites() {
 *   return SuiteTests.in(Path.of("policies"));
 * }
 * </pre>
 *
 * <p>The suites run when a method here is called. Thread-safe.
 */
public final class SuiteTests {
  private SuiteTests() {}

  /** Returns the tests of the suites in these files and below these folders. */
  public static Stream<DynamicNode> in(Path... paths) {
    return of(PolicySuites.in(paths));
  }

  /** Returns the tests of suites with other settings. A warning is an aborted test. */
  public static Stream<DynamicNode> of(PolicySuites suites) {
    Map<String, List<TestResult>> byFile =
        suites.run().results().stream()
            .collect(
                Collectors.groupingBy(
                    result -> result.position().file(), LinkedHashMap::new, Collectors.toList()));
    return byFile.entrySet().stream()
        .map(
            file ->
                DynamicContainer.dynamicContainer(
                    file.getKey().isBlank() ? "." : file.getKey(),
                    file.getValue().stream().map(SuiteTests::test)));
  }

  private static DynamicTest test(TestResult result) {
    return DynamicTest.dynamicTest(
        result.name().isBlank() ? "." : result.name(),
        source(result.position()),
        () -> {
          if (result.outcome() == TestResult.Outcome.FAILED) {
            throw new AssertionError(result.toString());
          }
          Assumptions.assumeTrue(result.outcome() == TestResult.Outcome.PASSED, result::toString);
        });
  }

  private static @Nullable URI source(Position position) {
    return position.line() == 0
        ? null
        : URI.create(Path.of(position.file()).toUri() + "?line=" + position.line());
  }
}
