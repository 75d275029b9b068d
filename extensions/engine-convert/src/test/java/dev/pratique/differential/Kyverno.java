package dev.pratique.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs {@code kyverno apply}. No batch names a registry or a service, so it contacts nothing. */
final class Kyverno {
  /** Kyverno ended without a report. */
  static final class Crash extends Exception {
    private static final long serialVersionUID = 1;

    Crash(String output) {
      super(
          output
              .substring(Math.max(0, output.indexOf("panic: ")))
              .lines()
              .filter(line -> !line.isBlank())
              .limit(8)
              .collect(Collectors.joining("\n")));
    }
  }

  private final Path program = Programs.find("kyverno");
  private final Path workspace;

  Kyverno(Path workspace) {
    this.workspace = workspace;
  }

  Answers apply(Batch batch) throws Crash, IOException, InterruptedException {
    Path folder = run(batch, 0);
    String printed = Files.readString(folder.resolve("printed"));
    Answers answers = new Answers();
    boolean reported = false;
    for (String line : printed.lines().toList()) {
      if (line.matches("\\d+\\. p\\d+")) {
        answers.refusedPolicies.put(line.substring(line.indexOf('p')), "skipped or invalid");
      } else if (line.contains("{\"kind\":\"ClusterReport\"")) {
        reported = true;
        readReport(Trees.JSON.readTree(line.substring(line.indexOf('{'))), answers);
      }
    }
    String errors = Files.readString(folder.resolve("errors"));
    if (errors.contains("panic: ")
        || (!reported && answers.refusedPolicies.size() < batch.policies().size())) {
      throw new Crash(errors + printed);
    }
    readOutput(folder.resolve("output"), answers);
    findDroppedPolicies(batch, answers);
    return answers;
  }

  /**
   * A policy that breaks the schema is dropped with no word, except in a log that is slow to write.
   */
  private void findDroppedPolicies(Batch batch, Answers answers)
      throws IOException, InterruptedException {
    Set<String> heardOf = new HashSet<>(answers.refusedPolicies.keySet());
    answers.results.keySet().forEach(key -> heardOf.add(key.policy()));
    List<JsonNode> silent =
        batch.policies().stream().filter(policy -> !heardOf.contains(Batch.name(policy))).toList();
    if (silent.isEmpty()) {
      return;
    }
    Path folder = run(new Batch(silent, batch.resources().subList(0, 1), Admission.PLAIN), 3);
    for (String line : Files.readAllLines(folder.resolve("errors"))) {
      if (line.contains("failed to validate resource")) {
        answers.refusedPolicies.put(line.replaceFirst(".*?\"(p\\d+)\\W+ is invalid.*", "$1"), line);
      }
    }
  }

  private Path run(Batch batch, int verbosity) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(workspace, "run");
    Files.writeString(folder.resolve("policies.yaml"), Batch.yaml(batch.policies()));
    Files.writeString(folder.resolve("resources.yaml"), Batch.yaml(batch.resources()));
    Files.createDirectory(folder.resolve("output"));
    ProcessBuilder builder =
        new ProcessBuilder(
                program.toString(),
                "apply",
                "policies.yaml",
                "--resource",
                "resources.yaml",
                "--policy-report",
                "--output-format",
                "json",
                "--output",
                "output",
                "--continue-on-fail",
                "-v",
                String.valueOf(verbosity))
            .directory(folder.toFile())
            .redirectOutput(folder.resolve("printed").toFile())
            .redirectError(folder.resolve("errors").toFile());
    builder.command().addAll(batch.admission().writeFlags(folder));
    builder.environment().clear();
    List.of("HOME", "DOCKER_CONFIG", "TUF_ROOT")
        .forEach(name -> builder.environment().put(name, folder.toString()));
    builder.environment().putAll(Map.of("GOGC", "400", "GOMAXPROCS", "1"));
    Process process = builder.start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("Kyverno answers in time").isTrue();
    } finally {
      process.destroyForcibly();
    }
    return folder;
  }

  private static void readReport(JsonNode report, Answers answers) {
    for (JsonNode result : report.path("results")) {
      answers.add(
          new Answers.Key(
              result.path("policy").asText(),
              result.path("rule").asText(),
              result.at("/resources/0/name").asText()),
          new Answers.Result(result.path("result").asText(), result.path("message").asText()));
    }
  }

  private static void readOutput(Path output, Answers answers) throws IOException {
    try (Stream<Path> files = Files.list(output)) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        for (String text : Files.readString(file).split("(?m)^---$", -1)) {
          // A mutation with an error leaves an empty map.
          if (text.isBlank() || text.strip().equals("{}")) {
            continue;
          }
          JsonNode document = Trees.yaml(text);
          if (name.endsWith("-generated.yaml")) {
            answers.generated.put(Batch.name(document), document);
          } else {
            answers.mutated.put(name.replace("-mutated.yaml", ""), document);
          }
        }
      }
    }
  }
}
