package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.KnownDifferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares {@code apply} with Kyverno's recorded answers. {@code -Donly=REGEX} picks cases by id.
 */
class ParityTest {
  @TempDir Path outputs;

  @TestFactory
  List<DynamicTest> givesKyvernosAnswers() throws IOException {
    Pattern only = Pattern.compile(System.getProperty("only", ""));
    List<DynamicTest> tests = new ArrayList<>();
    for (String group : List.of("parity/classic", "parity/cel")) {
      for (Path folder : list(Corpus.path(group))) {
        String id = group + "/" + folder.getFileName();
        if (only.matcher(id).find()) {
          tests.add(KnownDifferences.test(id, () -> compare(folder, outputs.resolve(id))));
        }
      }
    }
    return tests;
  }

  private static void compare(Path folder, Path output) throws IOException {
    List<Object> arguments =
        new ArrayList<>(
            List.of(
                "apply",
                folder.resolve("policies.yaml"),
                "--resource",
                folder.resolve("resources.yaml")));
    arguments.addAll(List.of("--policy-report", "--output-format", "json", "--output", output));
    if (Files.exists(folder.resolve("exceptions.yaml"))) {
      arguments.addAll(List.of("--exception", folder.resolve("exceptions.yaml")));
    }
    Run run = Run.of(arguments.toArray());
    JsonNode expected = Run.JSON.readTree(folder.resolve("expected.json").toFile());
    List<String> differences = new ArrayList<>();
    run.err()
        .lines()
        .filter(line -> line.startsWith("error") || line.contains(" error["))
        .forEach(differences::add);
    compareResults(expected.get("results"), run.json().path("results"), differences);
    ObjectNode mutated = mutated(folder, output);
    if (!mutated.equals(expected.get("mutated"))) {
      differences.add("mutated " + mutated + "\n wanted " + expected.get("mutated"));
    }
    Set<JsonNode> wanted = new HashSet<>();
    expected.get("generated").forEach(wanted::add);
    Set<JsonNode> generated = new HashSet<>(written(output, "-generated.yaml"));
    if (!generated.equals(wanted)) {
      differences.add("generated " + generated + "\n   wanted " + wanted);
    }
    assertThat(differences).withFailMessage(() -> "\n" + String.join("\n", differences)).isEmpty();
  }

  private static void compareResults(JsonNode expected, JsonNode actual, List<String> differences) {
    List<String> missing = new ArrayList<>();
    expected.forEach(result -> missing.add(line(result, result.get("resource").asText())));
    for (JsonNode result : actual) {
      String line =
          line(
              result,
              result.at("/resources/0/kind").asText()
                  + "/"
                  + result.at("/resources/0/name").asText("None"));
      if (!missing.remove(line)) {
        differences.add(
            "unexpected "
                + line
                + (hasComparedMessage(result) ? "" : "(" + result.path("message").asText() + ")"));
      }
    }
    missing.forEach(line -> differences.add("   missing " + line));
  }

  private static String line(JsonNode result, String resource) {
    String message = hasComparedMessage(result) ? result.path("message").asText() : "";
    return String.join(
        " ",
        result.get("policy").asText(),
        result.path("rule").asText(),
        resource,
        result.get("result").asText(),
        message);
  }

  private static boolean hasComparedMessage(JsonNode result) {
    return Set.of("fail", "warn").contains(result.get("result").asText());
  }

  private static ObjectNode mutated(Path folder, Path output) throws IOException {
    ObjectNode inputs = byName(read(folder.resolve("resources.yaml")));
    ObjectNode mutated = byName(written(output, "-mutated.yaml"));
    mutated.properties().removeIf(entry -> entry.getValue().equals(inputs.get(entry.getKey())));
    return mutated;
  }

  private static ObjectNode byName(List<JsonNode> resources) {
    ObjectNode byName = Run.JSON.createObjectNode();
    resources.forEach(
        resource ->
            byName.set(
                resource.path("kind").asText() + "/" + resource.at("/metadata/name").asText("None"),
                resource));
    return byName;
  }

  private static List<JsonNode> written(Path output, String suffix) throws IOException {
    List<Path> files = Files.exists(output) ? list(output) : List.of();
    return files.stream()
        .filter(file -> file.toString().endsWith(suffix))
        .flatMap(file -> read(file).stream())
        .toList();
  }

  // The recordings leave out the namespace that the command line adds.
  private static List<JsonNode> read(Path file) {
    List<JsonNode> resources = new ArrayList<>();
    for (Manifest manifest : Manifests.of(file).read()) {
      JsonNode resource = manifest.tree().deepCopy();
      if (resource.at("/metadata/namespace").asText().equals("default")) {
        ((ObjectNode) resource.get("metadata")).remove("namespace");
      }
      if (resource.at("/metadata/labels") instanceof ObjectNode labels) {
        labels.remove("generate.kyverno.io/trigger-namespace");
      }
      resources.add(resource);
    }
    return resources;
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }
}
