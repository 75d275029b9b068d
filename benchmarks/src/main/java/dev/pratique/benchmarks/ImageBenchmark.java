package dev.pratique.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.image.InMemoryRegistry;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * Admitting a Pod whose image has a keyless signature. The registry is in memory, so this is the
 * cost of verifying alone, without the network's.
 */
public class ImageBenchmark extends Measured {
  private static final String POLICY =
      """
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: signed}
      spec:
        rules:
        - name: keyless
          match: {any: [{resources: {kinds: [Pod]}}]}
          verifyImages:
          - imageReferences: ["registry.example/*"]
            failureAction: Enforce
            useCache: %s
            attestors: [{entries: [{keyless: {subject: ci@example.com, issuer: "https://login.example"}}]}]
      """;
  private static final String POD =
      "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: '%s'}]}}";

  @Param({"false", "true"})
  public boolean cached;

  private PolicySet policies = PolicyEngine.create().newStore().current();
  private JsonNode pod = Workloads.pod();

  @Setup
  public void sign() {
    InMemoryRegistry registry = InMemoryRegistry.create();
    String image = registry.push("registry.example/app:v1");
    registry.newKeylessSigner("ci@example.com", "https://login.example").sign(image);
    policies =
        PolicyEngine.builder()
            .extension(registry.settings())
            .build()
            .compile(Manifests.text(POLICY.formatted(cached)))
            .orElseThrow();
    pod = Manifests.text(POD.formatted(image)).read().get(0).tree();
  }

  @Benchmark
  public Decision admit() {
    Decision decision = policies.evaluate(Request.create(pod));
    if (decision.results().isEmpty() || !decision.problems().isEmpty()) {
      throw new IllegalStateException("the image was not verified: " + decision.results());
    }
    return decision;
  }
}
