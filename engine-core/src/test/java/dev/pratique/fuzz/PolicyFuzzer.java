package dev.pratique.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Compilation;
import dev.pratique.EvaluationOptions;
import dev.pratique.Fixtures;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;

/**
 * Loads the fields of a rule and runs it, which reaches the small syntaxes of a policy: anchors,
 * ranges, references, kinds, pointers and assertions. A fault is a diagnostic or an {@code error}
 * in our own words, and the resource stays as it was.
 */
public final class PolicyFuzzer {
  private static final PolicyEngine ENGINE = PolicyEngine.builder().limits(Sandbox.LIMITS).build();
  private static final JsonNode POD =
      Fixtures.pod(
          """
          priority: 3
          containers:
          - {name: a, image: 'a:1', resources: {limits: {memory: 1Gi}}, ports: [{containerPort: 80}]}
          - {name: b, image: b, args: [x, ''], securityContext: {privileged: true}}
          """);
  private static final EvaluationOptions EVERYTHING =
      EvaluationOptions.defaults().withAllViolations().withExplanation();

  private PolicyFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String fields = new String(input, UTF_8);
    Compilation compiled = ENGINE.compile(Manifests.text(Fixtures.policy("Pod", fields)));
    JsonNode pod = POD.deepCopy();
    Sandbox.requireNoCrashIn(
        compiled.diagnostics()
            + " "
            + compiled.policies().evaluate(Request.create(pod), EVERYTHING).results(),
        fields);
    if (!pod.equals(POD)) {
      throw new AssertionError("the resource was changed in place");
    }
  }
}
