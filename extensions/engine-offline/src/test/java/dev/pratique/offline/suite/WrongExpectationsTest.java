package dev.pratique.offline.suite;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Manifests;
import dev.pratique.offline.internal.suite.SuiteFiles;
import dev.pratique.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Makes a sample of the corpus's suites wrong, and sees each slip caught. {@code -Dstride=1} takes
 * all.
 */
class WrongExpectationsTest {
  private static final List<String> PATH_LISTS =
      List.of(
          "policies",
          "exceptions",
          "resources",
          "targetResources",
          "paramResources",
          "clusterResources");
  private static final List<String> PATHS =
      List.of("jsonPayload", "variables", "userinfo", "context");
  private static final List<String> OUTPUTS = List.of("patchedResources", "generatedResource");

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> everyWrongExpectationIsCaught() throws IOException {
    List<Path> all = SuiteFiles.below(Corpus.path("suites"), "kyverno-test.yaml");
    int stride = Integer.getInteger("stride", 10);
    Stream<Path> sample =
        IntStream.range(0, all.size()).filter(i -> i % stride == 0).mapToObj(all::get);
    return Stream.concat(
            sample, SuiteFiles.below(Corpus.path("field-reports"), "kyverno-test.yaml").stream())
        .map(
            file ->
                DynamicTest.dynamicTest(
                    Corpus.path("").relativize(file).toString(), () -> flipEach(file)));
  }

  private void flipEach(Path file) throws IOException {
    ObjectNode suite = relocatable(file);
    for (JsonNode entry : suite.get("results")) {
      for (ObjectNode right : oneForEachResource(entry)) {
        assertThat(failures(suite, List.of(right))).as("%s", right).isEmpty();
        List<ObjectNode> wrongs = wrongVersions(right);
        // A failure carries the position of its entry, and each entry has lines of its own.
        assertThat(
                failures(suite, wrongs).stream()
                    .filter(failure -> !failure.policy().isEmpty())
                    .map(ExpectationResult::position)
                    .distinct())
            .as("%s", wrongs)
            .hasSameSizeAs(wrongs);
      }
    }
  }

  private List<ObjectNode> wrongVersions(ObjectNode right) throws IOException {
    String result = right.get("result").asText();
    List<ObjectNode> wrongs = new ArrayList<>();
    for (String other : List.of("pass", "fail", "warn", "error", "skip")) {
      if (!other.equals(result)) {
        wrongs.add(right.deepCopy().put("result", other));
      }
    }
    for (String output : OUTPUTS) {
      if (right.has(output) && result.equals("pass")) {
        wrongs.add(
            right.deepCopy().put(output, tampered(Path.of(right.get(output).asText())).toString()));
      }
    }
    return wrongs;
  }

  private Path tampered(Path file) throws IOException {
    String documents =
        Manifests.of(file).read().stream()
            .map(
                document ->
                    Manifests.toYaml(
                        ((ObjectNode) document.tree().deepCopy()).put("tampered", true)))
            .collect(Collectors.joining("---\n"));
    return Files.writeString(folder.resolve("tampered.yaml"), documents);
  }

  private List<ExpectationResult> failures(ObjectNode suite, List<ObjectNode> entries)
      throws IOException {
    ObjectNode copy = suite.deepCopy();
    copy.putArray("results").addAll(entries);
    return SuiteRunner.in(
            Files.writeString(folder.resolve("kyverno-test.yaml"), Manifests.toYaml(copy)))
        .run()
        .failures();
  }

  private static List<ObjectNode> oneForEachResource(JsonNode entry) {
    List<ObjectNode> entries = new ArrayList<>();
    for (JsonNode name : entry.path("resources")) {
      ObjectNode single = entry.deepCopy();
      single.putArray("resources").add(name);
      entries.add(single);
    }
    return entries.isEmpty() ? List.of((ObjectNode) entry) : entries;
  }

  private static ObjectNode relocatable(Path file) {
    ObjectNode suite = Manifests.of(file).read().get(0).tree().deepCopy();
    UnaryOperator<JsonNode> absolute =
        path -> TextNode.valueOf(file.toAbsolutePath().resolveSibling(path.asText()).toString());
    for (String field : PATH_LISTS) {
      for (int i = 0; i < suite.path(field).size(); i++) {
        ((ArrayNode) suite.get(field)).set(i, absolute.apply(suite.get(field).get(i)));
      }
    }
    PATHS.stream()
        .filter(suite::has)
        .forEach(field -> suite.set(field, absolute.apply(suite.get(field))));
    for (JsonNode entry : suite.get("results")) {
      Stream.concat(OUTPUTS.stream(), Stream.of("cloneSourceResource"))
          .filter(entry::has)
          .forEach(field -> ((ObjectNode) entry).set(field, absolute.apply(entry.get(field))));
    }
    return suite;
  }
}
