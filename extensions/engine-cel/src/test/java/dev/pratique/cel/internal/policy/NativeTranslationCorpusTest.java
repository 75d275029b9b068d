package dev.pratique.cel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.NativeTranslation;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.KnownDifferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The translations that Kyverno 1.19's end-to-end tests expect, and those that they expect not to
 * exist.
 */
class NativeTranslationCorpusTest {
  @TestFactory
  Stream<DynamicTest> translatesWhatKyvernoTranslates() throws IOException {
    Path root = Corpus.path("kyverno-1.19/e2e/generate-validating-admission-policy");
    try (Stream<Path> files = Files.walk(root)) {
      List<Path> folders =
          files
              .filter(file -> file.endsWith("validatingadmissionpolicy.yaml"))
              .map(Path::getParent)
              .sorted()
              .toList();
      assertThat(folders).hasSizeGreaterThan(35);
      return folders.stream()
          .map(
              folder ->
                  KnownDifferences.test(
                      "e2e-native/" + root.relativize(folder), () -> check(folder)));
    }
  }

  private static void check(Path folder) {
    List<JsonNode> documents = new ArrayList<>(read(folder.resolve("policy.yaml")));
    documents.addAll(read(folder.resolve("exception.yaml")));
    PolicySet set = PolicyEngine.create().compile(Manifests.trees(documents)).orElseThrow();
    NativeTranslation translation = set.translate(set.policies().get(0));
    boolean isExpected =
        read(folder.resolve("chainsaw-test.yaml"))
            .get(0)
            .findValues("assert")
            .toString()
            .contains("validatingadmissionpolicy.yaml");

    assertThat(translation.isRequested() && translation.obstacles().isEmpty())
        .as("%s", translation)
        .isEqualTo(isExpected);
    if (isExpected) {
      assertHolds(
          translation.resources().get(0),
          read(folder.resolve("validatingadmissionpolicy.yaml")).get(0),
          "");
      assertHolds(
          translation.resources().get(1),
          read(folder.resolve("validatingadmissionpolicybinding.yaml")).get(0),
          "");
    }
  }

  private static void assertHolds(JsonNode actual, JsonNode expected, String path) {
    if (expected.isObject()) {
      // A controller adds the first two, the API server the third, and parentheses hold a query.
      expected.properties().stream()
          .filter(field -> !field.getKey().matches("labels|ownerReferences|scope|\\(.*"))
          .forEach(
              field ->
                  assertHolds(
                      actual.path(field.getKey()), field.getValue(), path + "/" + field.getKey()));
    } else if (expected.isArray()) {
      assertThat(actual).as(path).hasSize(expected.size());
      IntStream.range(0, expected.size())
          .forEach(i -> assertHolds(actual.get(i), expected.get(i), path + "/" + i));
    } else {
      assertThat(actual).as(path).isEqualTo(expected);
    }
  }

  private static List<JsonNode> read(Path file) {
    return Files.exists(file)
        ? Manifests.of(file).read().stream().map(Manifest::tree).toList()
        : List.of();
  }
}
