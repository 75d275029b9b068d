package dev.pratique.cel.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Compilation;
import dev.pratique.Decision;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.stream.Stream;

/**
 * Loads a generation template and fills it in. Bad text is a diagnostic or an {@code error} result,
 * and a value from the request stays a value: it adds no resource and no key.
 */
public final class GenerationTemplateFuzzer {
  private static final PolicyEngine ENGINE =
      PolicyEngine.builder()
          .limits(Limits.defaults().withSteps(100_000).withOutputSize(1 << 20))
          .build();
  private static final String POLICY =
      """
      {apiVersion: policies.kyverno.io/v1, kind: GeneratingPolicy, metadata: {name: p}, spec: {
        matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}}}
      """;
  private static final Request TRIGGER =
      Request.create(
          """
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: web, namespace: shop}
          data: {text: "a\\nsmuggled0: (( 1 / 0 ))\\n---\\nsmuggled0: b", n: "2"}
          """);

  private GenerationTemplateFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String template = new String(input, UTF_8);
    JsonNode entry =
        Json.object()
            .set("template", Json.object().put("interpolate", "cel").put("value", template));
    JsonNode policy =
        Json.with(
            Request.payload(POLICY).resource(),
            List.of("spec", "generate"),
            Json.array().add(entry));
    Compilation compiled = ENGINE.compile(Manifests.trees(List.of(policy)));
    Decision decision = compiled.policies().evaluate(TRIGGER);
    String outcome = compiled.diagnostics() + " " + decision.results();
    if (outcome.contains("unexpectedly") && !template.contains("unexpectedly")) {
      throw new AssertionError(outcome);
    }
    // These can make a key from a text on purpose.
    boolean mayParse =
        Stream.of("smuggled", "yaml", "split", "substring", "find", "extract")
            .anyMatch(template::contains);
    if (!mayParse
        && decision.changes().stream()
            .anyMatch(change -> change.desired().findValue("smuggled0") != null)) {
      throw new AssertionError("a value became structure: " + decision.changes());
    }
  }
}
