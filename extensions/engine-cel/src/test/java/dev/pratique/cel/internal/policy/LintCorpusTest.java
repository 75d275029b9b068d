package dev.pratique.cel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Compilation;
import dev.pratique.Linter;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.KnownDifferences;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Lint raises no false alarm on the public library. Each file that it does warn of has a real
 * fault.
 */
class LintCorpusTest {
  @TestFactory
  Stream<DynamicTest> addsNoWarningToASoundPolicy() throws IOException {
    Path root = Corpus.path("suites");
    PolicyEngine engine = PolicyEngine.create();
    Linter linter = engine.linter();
    try (Stream<Path> files = Files.walk(root)) {
      List<Path> policies =
          files
              .filter(file -> file.toString().endsWith(".yaml") && holdsCel(file))
              .sorted()
              .toList();
      assertThat(policies).hasSizeGreaterThan(150);
      return policies.stream()
          .map(
              file ->
                  KnownDifferences.test(
                      "cel-lint/" + root.relativize(file),
                      () ->
                          assertThat(texts(linter.compile(Manifests.of(file))))
                              .isSubsetOf(texts(engine.compile(Manifests.of(file))))));
    }
  }

  private static List<String> texts(Compilation compilation) {
    return compilation.diagnostics().stream()
        .filter(each -> !each.code().equals("deprecated"))
        .map(each -> each.position().line() + ": " + each.message())
        .toList();
  }

  private static boolean holdsCel(Path file) {
    try {
      return Files.readString(file).contains("expression:");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
