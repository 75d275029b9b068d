package dev.pratique.cel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.KnownDifferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The policies of both dialects that Kyverno 1.19's end-to-end tests put into a cluster. */
class ConformancePoliciesTest {
  private static final Pattern APPLIED_BY_SCRIPT =
      Pattern.compile("kubectl (?:apply|create) -f (\\S+\\.yaml)");

  private final Path root = Corpus.path("kyverno-1.19/e2e");
  private final PolicyEngine engine = PolicyEngine.create();
  private final Map<String, JsonNode> schemas = new HashMap<>();
  private final Set<Path> accepted = new TreeSet<>();
  private final Set<Path> refused = new TreeSet<>();

  ConformancePoliciesTest() throws IOException {
    for (Manifest crd : Manifests.of(Corpus.path("kyverno-1.19/crds")).read()) {
      JsonNode spec = crd.tree().path("spec");
      for (JsonNode version : spec.path("versions")) {
        schemas.put(
            spec.path("group").asText()
                + "/"
                + version.path("name").asText()
                + " "
                + spec.at("/names/kind").asText(),
            version.at("/schema/openAPIV3Schema"));
      }
    }
    try (Stream<Path> files = Files.walk(root)) {
      files.filter(file -> file.endsWith("chainsaw-test.yaml")).forEach(this::readSteps);
    }
  }

  private void readSteps(Path test) {
    for (JsonNode step : Manifests.of(test).read().get(0).tree().at("/spec/steps")) {
      if (step.at("/use/template").asText().matches(".*(create|update)-policy.yaml")) {
        step.at("/use/with/bindings")
            .forEach(binding -> note(test, binding.path("value").asText(), false));
      }
      for (JsonNode operation : step.path("try")) {
        for (String verb : List.of("apply", "create", "update")) {
          note(
              test,
              operation.at("/" + verb + "/file").asText(),
              expectsError(operation.at("/" + verb + "/expect")));
        }
        String script = operation.at("/script/content").asText();
        APPLIED_BY_SCRIPT
            .matcher(script)
            .results()
            .forEach(
                call ->
                    note(
                        test,
                        call.group(1),
                        script.contains("if kubectl")
                            || expectsError(operation.at("/script/check"))));
      }
    }
  }

  private static boolean expectsError(JsonNode checks) {
    String text = checks.toString();
    return text.contains("\"($error != null)\":true")
        || text.contains("\"($error)\":\"")
        || (text.contains("$stderr") && !text.endsWith(":false}"));
  }

  private void note(Path test, String name, boolean isRefused) {
    Path file = test.resolveSibling(name).normalize();
    if (Files.isRegularFile(file)) {
      (isRefused ? refused : accepted).add(file);
    }
  }

  private static List<JsonNode> policiesIn(Path file) {
    List<JsonNode> documents = new ArrayList<>();
    Manifests.of(file)
        .read(Limits.defaults(), document -> documents.add(document.tree()), problem -> {});
    return documents.stream()
        .filter(
            each ->
                each.path("apiVersion")
                    .asText()
                    .matches("(policies\\.)?kyverno\\.io/.*|admissionregistration.*"))
        .filter(each -> each.path("kind").asText().matches(".*(Policy|Exception|Binding|Entry)"))
        .toList();
  }

  /**
   * Fills in a schema's defaults, as the API server does before a webhook or a watch sees the
   * object.
   */
  private static void applyDefaults(JsonNode value, JsonNode schema) {
    if (value instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
        if (!object.hasNonNull(field.getKey()) && field.getValue().has("default")) {
          object.set(field.getKey(), field.getValue().get("default").deepCopy());
        }
        applyDefaults(object.path(field.getKey()), field.getValue());
      }
    } else if (value.isArray()) {
      value.forEach(element -> applyDefaults(element, schema.path("items")));
    }
  }

  private JsonNode stored(JsonNode written) {
    JsonNode copy = written.deepCopy();
    applyDefaults(
        copy,
        schemas.getOrDefault(
            written.path("apiVersion").asText() + " " + written.path("kind").asText(),
            MissingNode.getInstance()));
    return copy;
  }

  private List<Diagnostic> errors(JsonNode policy) {
    return engine.compile(Manifests.trees(List.of(policy))).diagnostics().stream()
        .filter(Diagnostic::isError)
        .toList();
  }

  @TestFactory
  Stream<DynamicTest> whatKyvernoAcceptsLoadsAsWrittenAndAsStored() {
    List<Path> files = accepted.stream().filter(file -> !policiesIn(file).isEmpty()).toList();
    assertThat(files).hasSizeGreaterThan(600);
    return files.stream()
        .map(
            file ->
                KnownDifferences.test(
                    "e2e-accepted/" + root.relativize(file),
                    () -> {
                      for (JsonNode policy : policiesIn(file)) {
                        assertThat(errors(policy)).isEmpty();
                        assertThat(errors(stored(policy))).isEmpty();
                      }
                    }));
  }

  @TestFactory
  Stream<DynamicTest> celPoliciesThatKyvernoRefusesAreErrors() {
    List<Path> files =
        refused.stream()
            .filter(
                file ->
                    policiesIn(file).stream()
                        .anyMatch(
                            each ->
                                each.path("apiVersion").asText().startsWith("policies.")
                                    || each.findValue("cel") != null))
            .toList();
    assertThat(files).isNotEmpty();
    return files.stream()
        .map(
            file ->
                KnownDifferences.test(
                    "e2e-refused/" + root.relativize(file),
                    () ->
                        assertThat(policiesIn(file))
                            .anyMatch(policy -> !errors(stored(policy)).isEmpty())));
  }
}
