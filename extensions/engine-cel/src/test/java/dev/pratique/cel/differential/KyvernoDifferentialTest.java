package dev.pratique.cel.differential;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Compares the engine with Kyverno's command line, on generated policies of the CEL kinds and their
 * exceptions. No policy names a registry or a service, so Kyverno contacts nothing.
 */
class KyvernoDifferentialTest {
  private static final String GROUP = "policies.kyverno.io/v1";
  private static final int POLICIES = 24;

  private final Path kyverno = Programs.find("kyverno");
  @TempDir Path workspace;

  /** What goes into one run of both programs. */
  private record Batch(
      List<JsonNode> policies, List<JsonNode> exceptions, List<JsonNode> resources) {
    Batch() {
      this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ValidatingPolicy, pass fail error skip",
    "MutatingPolicy, pass",
    "GeneratingPolicy, pass",
    "DeletingPolicy, pass fail"
  })
  void givesKyvernosAnswers(String kind, String verdicts) throws IOException, InterruptedException {
    assumeTrue(kind.matches(System.getProperty("differential.topics", ".*")));
    // The kinds that write have fewer libraries in 1.17.1.
    Cases cases =
        new Cases(
            kind,
            kind.equals("ValidatingPolicy") || kind.equals("DeletingPolicy")
                ? "kyverno"
                : "neither");
    Tally tally = new Tally(kind);
    for (int round = 0; round < Cases.ROUNDS; round++) {
      compare(batch(kind, cases), tally);
    }
    tally.assertAgreement(POLICIES / 2, verdicts.split(" "));
  }

  private static Batch batch(String kind, Cases cases) {
    Batch batch = new Batch();
    // Kyverno writes one file for all that happens to a resource, so a policy that writes gets a
    // Pod of its own.
    boolean writes = kind.equals("MutatingPolicy") || kind.equals("GeneratingPolicy");
    for (int i = 0; i < POLICIES; i++) {
      String name = "p" + i;
      ObjectNode spec = cases.common(writes ? name : "");
      switch (kind) {
        case "ValidatingPolicy" -> spec.set("validations", cases.validations());
        case "MutatingPolicy" -> spec.set("mutations", cases.mutations());
        case "DeletingPolicy" ->
            spec.put("schedule", "0 * * * *").set("conditions", cases.conditions());
        default ->
            spec.putArray("generate")
                .addObject()
                .put(
                    "expression",
                    "generator.Apply('default', [{'apiVersion': dyn('v1'), 'kind': dyn('ConfigMap'), 'metadata': dyn({'name': '%s'}), 'data': dyn(%s)}])"
                        .formatted(name, cases.withVariables("M")));
      }
      if (kind.equals("ValidatingPolicy") && cases.percent(25)) {
        spec.set("matchConditions", cases.conditions());
      }
      // Kyverno's command line gives a DeletingPolicy no exceptions, and a GeneratingPolicy those
      // of all others.
      if (Set.of("ValidatingPolicy", "MutatingPolicy").contains(kind) && cases.percent(25)) {
        ObjectNode exception =
            Cases.yaml(
                "{policyRefs: [{kind: %s, name: %s}], reportResult: %s}",
                kind, name, cases.of("skip", "skip", "pass"));
        exception
            .putArray("matchConditions")
            .add(Cases.entry("only", cases.expression("EXCEPTED")));
        batch.exceptions.add(Cases.document(GROUP, "PolicyException", name, exception));
      }
      batch.policies.add(Cases.document(GROUP, kind, name, spec));
      if (writes || i % 3 == 0) {
        ObjectNode pod = cases.pod(name);
        batch.resources.add(
            kind.equals("ValidatingPolicy") && cases.percent(25) ? deployment(pod) : pod);
      }
    }
    return batch;
  }

  private static JsonNode deployment(ObjectNode pod) {
    ObjectNode deployment =
        Cases.yaml(
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: default, labels: {tier: own}}}",
            pod.at("/metadata/name").asText());
    pod.withObject("/metadata").remove(List.of("name", "namespace"));
    deployment.putObject("spec").set("template", pod.retain("metadata", "spec"));
    return deployment;
  }

  private void compare(Batch batch, Tally tally) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(workspace, "run");
    Map<String, JsonNode> reported = new HashMap<>();
    for (JsonNode result : apply(batch, folder)) {
      reported.put(
          result.path("policy").asText() + " " + result.at("/resources/0/name").asText(), result);
    }
    PolicySet set =
        PolicyEngine.create()
            .compile(Manifests.trees(batch.policies), Manifests.trees(batch.exceptions))
            .orElseThrow();
    EvaluationOptions everything =
        EvaluationOptions.defaults()
            .withPhases(Phase.MUTATE, Phase.VALIDATE, Phase.GENERATE, Phase.CLEANUP);
    for (JsonNode resource : batch.resources) {
      String name = resource.at("/metadata/name").asText();
      for (RuleResult ours : set.evaluate(Request.create(resource), everything).results()) {
        JsonNode theirs =
            requireNonNullElse(
                reported.remove(ours.policy().name() + " " + name),
                Json.object().put("result", "none"));
        String theirAnswer =
            answer(theirs.path("result").asText(), theirs.path("message").asText());
        String ourAnswer = answer(ours.status().name().toLowerCase(Locale.ROOT), ours.message());
        if (theirAnswer.startsWith("pass")
            && ours.exceptions().isEmpty()
            && ours.rule().type() == Rule.Type.MUTATE) {
          theirAnswer +=
              " "
                  + Tally.changes(
                      resource, written(folder, name + "-mutated.yaml").orElse(resource));
          ourAnswer += " " + Tally.changes(resource, ours.patchedResource().orElse(resource));
        } else if (theirAnswer.startsWith("pass") && ours.rule().type() == Rule.Type.GENERATE) {
          theirAnswer +=
              " "
                  + written(folder, name + "-generated.yaml")
                      .map(made -> GoText.json(made.path("data")));
          ourAnswer +=
              " "
                  + ours.changes().stream()
                      .findFirst()
                      .map(change -> GoText.json(change.desired().path("data")));
        }
        if (theirAnswer.contains("internal error: interface conversion")) {
          tally.note("Kyverno panics");
        } else {
          tally.compare(
              theirAnswer, ourAnswer, ours.policy().manifest().tree().get("spec"), resource);
        }
      }
    }
    assertThat(reported).as("results that only Kyverno has").isEmpty();
  }

  /** Kyverno 1.19 puts other words before the cause of an error than the 1.17.1 that runs here. */
  private static String answer(String status, String message) {
    return status
        + ": "
        + (status.equals("error")
            ? message.replaceFirst(
                "^(error|failed to load context|failed to evaluate policy): (expression '.*' resulted in error: )?",
                "")
            : message);
  }

  private static Optional<JsonNode> written(Path folder, String file) {
    Path path = folder.resolve("output").resolve(file);
    return Files.exists(path)
        ? Manifests.of(path).read().stream().map(Manifest::tree).findFirst()
        : Optional.empty();
  }

  private JsonNode apply(Batch batch, Path folder) throws IOException, InterruptedException {
    write(folder.resolve("policies.yaml"), batch.policies);
    write(folder.resolve("exceptions.yaml"), batch.exceptions);
    write(folder.resolve("resources.yaml"), batch.resources);
    Files.createDirectory(folder.resolve("output"));
    ProcessBuilder builder =
        new ProcessBuilder(
                kyverno.toString(),
                "apply",
                "policies.yaml",
                "--exception=exceptions.yaml",
                "--resource=resources.yaml",
                "--policy-report",
                "--output-format=json",
                "--output=output",
                "--continue-on-fail")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("printed").toFile());
    builder.environment().clear();
    List.of("HOME", "DOCKER_CONFIG", "TUF_ROOT")
        .forEach(name -> builder.environment().put(name, folder.toString()));
    Process process = builder.start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("Kyverno answers in time").isTrue();
    } finally {
      process.destroyForcibly();
    }
    String printed = Files.readString(folder.resolve("printed"));
    String report =
        printed
            .lines()
            .filter(line -> line.contains("{\"kind\":\"ClusterReport\""))
            .findFirst()
            .orElseThrow(
                () ->
                    new AssertionError(
                        "Kyverno gave no report; run it without --continue-on-fail for the cause: "
                            + printed));
    return JsonText.parse(report.substring(report.indexOf('{')), Limits.defaults()).path("results");
  }

  private static void write(Path file, List<JsonNode> documents) throws IOException {
    Files.writeString(
        file,
        documents.stream()
            .map(document -> "---\n" + document + "\n")
            .collect(Collectors.joining()));
  }
}
