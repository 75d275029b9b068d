package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.patch.JsonDiff;
import dev.pratique.internal.value.Json;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.KnownDifferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compares the library with Kyverno's recorded answers. {@code -Donly=REGEX} picks cases. */
class ClassicCorpusTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @TestFactory
  List<DynamicTest> givesKyvernosAnswers() throws IOException {
    try (Stream<Path> cases = Files.list(Corpus.path("parity/classic"))) {
      return cases
          .sorted()
          .filter(
              folder ->
                  folder
                      .getFileName()
                      .toString()
                      .matches(".*(" + System.getProperty("only", "") + ").*"))
          .map(
              folder ->
                  KnownDifferences.test(
                      "parity/classic/" + folder.getFileName(), () -> compare(folder)))
          .toList();
    }
  }

  private static void compare(Path folder) throws IOException {
    Path[] files =
        Stream.of("policies.yaml", "exceptions.yaml")
            .map(folder::resolve)
            .filter(Files::exists)
            .toArray(Path[]::new);
    Compilation compilation = PolicyEngine.create().compile(Manifests.of(files));
    assertThat(compilation.diagnostics().stream().filter(Diagnostic::isError)).isEmpty();
    List<String> found = new ArrayList<>();
    Set<JsonNode> generated = new HashSet<>();
    ObjectNode mutated = Json.object();
    for (Manifest manifest : Manifests.of(folder.resolve("resources.yaml")).read()) {
      JsonNode resource = manifest.tree();
      if (Json.text(resource.path("metadata"), "namespace").isEmpty()) {
        resource =
            Json.with(resource, List.of("metadata", "namespace"), TextNode.valueOf("default"));
      }
      Decision decision =
          compilation.policies().evaluate(Request.create(resource).withNamespaceLabels(Map.of()));
      String name = decision.request().kind() + "/" + decision.request().name();
      for (RuleResult result : decision.results()) {
        boolean unscored =
            result
                .policy()
                .manifest()
                .tree()
                .at("/metadata/annotations/policies.kyverno.io~1scored")
                .asText()
                .equals("false");
        String status =
            (result.status() == Status.FAIL && unscored)
                ? "warn"
                : result.status().name().toLowerCase(Locale.ROOT);
        found.add(
            line(
                result.policy().qualifiedName(),
                result.rule().name(),
                name,
                status,
                result.message()));
      }
      decision.changes().stream()
          .filter(change -> change.original().isEmpty())
          .forEach(change -> generated.add(withoutDefaults(change.desired())));
      if (!decision.patch().isEmpty()) {
        mutated.set(name, withoutDefaults(decision.patchedResource()));
      }
    }
    JsonNode expected = JSON.readTree(folder.resolve("expected.json").toFile());
    List<String> differences = new ArrayList<>();
    for (JsonNode result : expected.get("results")) {
      String line =
          line(
              result.get("policy").asText(),
              result.get("rule").asText(),
              result.get("resource").asText(),
              result.get("result").asText(),
              result.get("message").asText());
      if (!found.remove(line)) {
        differences.add("\nmissing " + line);
      }
    }
    found.forEach(line -> differences.add("\nunexpected " + line));
    if (!Json.equal(mutated, expected.get("mutated"))) {
      differences.add(
          "\nmutated, from wanted to found: " + JsonDiff.between(expected.get("mutated"), mutated));
    }
    Set<JsonNode> wanted = new HashSet<>();
    expected.get("generated").forEach(wanted::add);
    if (!generated.equals(wanted)) {
      differences.add("\ngenerated " + generated + "\nbut wanted " + wanted);
    }
    assertThat(differences).isEmpty();
  }

  private static String line(
      String policy, String rule, String resource, String status, String message) {
    return String.join(
        " ",
        policy,
        rule,
        resource,
        status,
        (status.equals("fail") || status.equals("warn")) ? message : "");
  }

  private static JsonNode withoutDefaults(JsonNode resource) {
    JsonNode copy = resource.deepCopy();
    if (copy.at("/metadata/namespace").asText().equals("default")) {
      ((ObjectNode) copy.get("metadata")).remove("namespace");
    }
    if (copy.at("/metadata/labels") instanceof ObjectNode labels) {
      labels.remove("generate.kyverno.io/trigger-namespace");
    }
    return copy;
  }
}
