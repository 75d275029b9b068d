package dev.pratique.convert.internal.suite;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.convert.internal.policy.Output;
import dev.pratique.offline.suite.ExpectationResult;
import dev.pratique.offline.suite.SuiteRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs a suite that is not written yet, from a temporary folder. */
final class SuiteTrial {
  private SuiteTrial() {}

  /**
   * Returns the indices of the entries of {@code results} that fail; all if the suite cannot run.
   */
  static Set<Integer> failures(
      JsonNode suite, Map<String, String> ownFiles, Map<String, String> policyFiles, Limits limits)
      throws IOException {
    Path root = Files.createTempDirectory("pratique-convert");
    try {
      Path folder = root.resolve("tests/converted/suite");
      String text = Output.yaml(suite);
      Map<Path, String> files = new HashMap<>(Map.of(folder.resolve(TestFormat.FILE), text));
      ownFiles.forEach((name, content) -> files.put(folder.resolve(name), content));
      policyFiles.entrySet().stream()
          .filter(file -> text.contains(TestFormat.UP + file.getKey()))
          .forEach(file -> files.put(root.resolve(file.getKey()), file.getValue()));
      for (Map.Entry<Path, String> file : files.entrySet()) {
        Files.createDirectories(file.getKey().getParent());
        Files.writeString(file.getKey(), file.getValue());
      }
      List<ExpectationResult> failures = SuiteRunner.in(folder).withLimits(limits).run().failures();
      Manifest written = Manifests.text(text).read().get(0);
      TreeMap<Integer, Integer> byFirstLine = new TreeMap<>();
      IntStream.range(0, suite.path("results").size())
          .forEach(i -> byFirstLine.put(written.positionOf("/results/" + i).line(), i));
      return failures.stream()
              .anyMatch(
                  each ->
                      each.policy().isEmpty() || each.position().line() < byFirstLine.firstKey())
          ? Set.copyOf(byFirstLine.values())
          : failures.stream()
              .map(
                  each -> requireNonNull(byFirstLine.floorEntry(each.position().line())).getValue())
              .collect(Collectors.toSet());
    } finally {
      MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
